#include "tools/javap/flags.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <utility>

namespace siphon::tools::javap {
namespace {

using namespace classfile;

constexpr unsigned setOf(FlagOwner owner) { return 1U << static_cast<int>(owner); }

constexpr unsigned kClasses = setOf(FlagOwner::kClass) | setOf(FlagOwner::kInnerClass);
constexpr unsigned kFields = setOf(FlagOwner::kField);
constexpr unsigned kMethods = setOf(FlagOwner::kMethod);
constexpr unsigned kMembers = kFields | kMethods | setOf(FlagOwner::kInnerClass);

struct Flag {
  uint16_t bit;
  unsigned owners;
  std::string_view name;
  std::string_view modifier;
};

constexpr auto kFlags = std::to_array<Flag>({
    {kAccPublic, kClasses | kMembers, "ACC_PUBLIC", "public "},
    {kAccPrivate, kMembers, "ACC_PRIVATE", "private "},
    {kAccProtected, kMembers, "ACC_PROTECTED", "protected "},
    {kAccStatic, kMembers, "ACC_STATIC", "static "},
    {kAccFinal, kClasses | kMembers, "ACC_FINAL", "final "},
    {kAccSuper, kClasses, "ACC_SUPER", ""},
    {kAccSynchronized, kMethods, "ACC_SYNCHRONIZED", "synchronized "},
    {kAccVolatile, kFields, "ACC_VOLATILE", "volatile "},
    {kAccBridge, kMethods, "ACC_BRIDGE", ""},
    {kAccTransient, kFields, "ACC_TRANSIENT", "transient "},
    {kAccVarargs, kMethods, "ACC_VARARGS", ""},
    {kAccNative, kMethods, "ACC_NATIVE", "native "},
    {kAccInterface, kClasses, "ACC_INTERFACE", ""},
    {kAccAbstract, kClasses | kMethods, "ACC_ABSTRACT", "abstract "},
    {kAccStrict, kMethods, "ACC_STRICT", "strictfp "},
    {kAccSynthetic, kClasses | kMembers, "ACC_SYNTHETIC", ""},
    {kAccAnnotation, kClasses, "ACC_ANNOTATION", ""},
    {kAccEnum, kClasses | kFields, "ACC_ENUM", ""},
    {kAccModule, kClasses, "ACC_MODULE", ""},
});

}  // namespace

std::string modifiersOf(AccessFlags flags, FlagOwner owner) {
  if ((setOf(owner) & kClasses) != 0 && flags.isInterface()) flags.bits &= ~kAccAbstract;
  std::string text;
  for (const Flag& flag : kFlags) {
    if ((flag.owners & setOf(owner)) != 0 && flags.has(flag.bit)) text += flag.modifier;
  }
  return text;
}

std::string describeFlags(AccessFlags flags, FlagOwner owner) {
  std::string text = fmt::format("(0x{:04x})", flags.bits);
  const char* separator = " ";
  for (const Flag& flag : kFlags) {
    if ((flag.owners & setOf(owner)) == 0 || !flags.has(flag.bit)) continue;
    text.append(std::exchange(separator, ", ")).append(flag.name);
    flags.bits &= ~flag.bit;
  }
  for (; flags.bits != 0; flags.bits &= ~std::bit_floor(flags.bits)) {
    text += fmt::format("{}0x{:x}", std::exchange(separator, ", "), std::bit_floor(flags.bits));
  }
  return text;
}

std::string flagTexts(uint16_t bits, std::initializer_list<FlagName> names) {
  std::string text;
  for (const FlagName& name : names) {
    if ((bits & name.bit) != 0) text += name.text;
  }
  return text;
}

}  // namespace siphon::tools::javap
