// What -ea and -da mean for a class.
#include <vector>

#include "vm/natives/jni_entry.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/vm_options.h"

namespace siphon {
namespace {

using Rule = VmOptions::AssertionRule;

constexpr std::string_view kDirectives = "java/lang/AssertionStatusDirectives";
constinit LibraryClass directivesClass(kDirectives);
constinit LibraryField classesField(kDirectives, "classes");
constinit LibraryField classEnabledField(kDirectives, "classEnabled");
constinit LibraryField packagesField(kDirectives, "packages");
constinit LibraryField packageEnabledField(kDirectives, "packageEnabled");
constinit LibraryField defaultField(kDirectives, "deflt");

const Rule* lastRuleFor(std::string_view name, bool isPackage) {
  const Rule* found = nullptr;
  for (const Rule& rule : vmOptions().assertionRules) {
    if (rule.isPackage == isPackage && rule.name == name) found = &rule;
  }
  return found;
}

/// The class's own rule wins, and then that of the innermost package. The unnamed package encloses no other.
bool areAssertionsEnabled(const Class& type) {
  if (const Rule* rule = lastRuleFor(type.name, false)) return rule->enabled;
  std::string_view package = classfile::packageOf(type.name);
  do {
    if (const Rule* rule = lastRuleFor(package, true)) return rule->enabled;
    package = classfile::packageOf(package);
  } while (!package.empty());
  return type.loader()->isBoot() ? vmOptions().systemAssertions : vmOptions().userAssertions;
}

Result<void> fillRules(Thread& thread, Handle<> directives, bool isPackage, LibraryField& names, LibraryField& states) {
  std::vector<const Rule*> rules;
  for (const Rule& rule : vmOptions().assertionRules) {
    if (rule.isPackage == isPackage) rules.push_back(&rule);
  }
  auto nameAt = [&](size_t i) -> Result<Object*> {
    return SIPHON_TRY(newString(thread, classfile::dottedName(rules[i]->name)));
  };
  names.setObject(directives, SIPHON_TRY(makeObjectArray(thread, *known(KnownClass::kString), rules.size(), nameAt)));
  Array* enabled = SIPHON_TRY(newPrimitiveArray(thread, BasicType::kBoolean, static_cast<int32_t>(rules.size())));
  for (size_t i = 0; i < rules.size(); i++) enabled->data<bool>()[i] = rules[i]->enabled;
  states.setObject(directives, enabled);
  return {};
}

}  // namespace

SIPHON_EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv* env, jclass /*classClass*/, jclass mirror) {
  const RunningScope running(env);
  const Class& type = classOf(mirror);
  return !type.isPrimitive && !type.isArray() && areAssertionsEnabled(type);
}

SIPHON_EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv* env, jclass /*loaderClass*/) {
  return enterVm<jobject>(env, [](Thread& thread) -> Result<Object*> {
    Handle<> directives = thread.handle(SIPHON_TRY(directivesClass.allocate(thread)));
    SIPHON_TRY(fillRules(thread, directives, false, classesField, classEnabledField));
    SIPHON_TRY(fillRules(thread, directives, true, packagesField, packageEnabledField));
    defaultField.set<bool>(directives.get(), vmOptions().userAssertions);
    return directives.get();
  });
}

}  // namespace siphon
