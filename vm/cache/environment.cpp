#include "vm/cache/environment.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#define _Bool bool  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming): the header is only C.
#include <sys/platform/x86.h>
#undef _Bool

#include "vm/base/checksum.h"
#include "vm/base/flags.h"
#include "vm/base/text.h"
#include "vm/image/image_store.h"
#include "vm/runtime/vm_options.h"

namespace siphon::cache {

namespace {

/// The C library has asked already: CPUID is slow in a virtual machine.
uint64_t featuresPresent(std::initializer_list<unsigned> features) {
  uint64_t present = 0;
  for (const unsigned feature : features) present = present << 1 | (x86_cpu_active(feature) ? 1 : 0);
  return present;
}

}  // namespace

std::string_view obstacleInOptions() {
  if (vmOptions().sharing != VmOptions::Sharing::kOn) return "-Xshare turns it off";
  if (!vmOptions().modulePatches.empty()) return "--patch-module is given";
  const bool looksForFaults =
      !flags.PrintIR.empty() || flags.PrintAssembly || flags.DeoptimizeEvery != 0 || isSetByUser(&flags.CompileLimit);
  return looksForFaults ? "the compiler is being examined" : "";
}

uint64_t imageEnvironment() {
  return checksum(featuresPresent({x86_cpu_AVX2, x86_cpu_BMI2, x86_cpu_FMA}), image::buildIdentity());
}

uint64_t applicationEnvironment() {
  const uint64_t wider =
      featuresPresent({x86_cpu_AVX512F, x86_cpu_AVX512BW, x86_cpu_AVX512DQ, x86_cpu_AVX512VL, x86_cpu_AVX512_VBMI2});
  // This is not among the compiler's flags, since the JDK image's code is right either way.
  const uint64_t throwsFast = flags.OmitStackTraceInFastThrow ? 1 : 0;
  return checksum(compilerFlags(), checksum(wider << 1 | throwsFast, imageEnvironment()));
}

uint64_t compilerFlags() {
  uint64_t hash = 0;
  for (const FlagInfo& flag : allFlags()) {
    const bool isNeutral = flag.value < &flags.UseCompiler || flag.value == &flags.PrintCompilation ||
                           flag.value == &flags.WritePerfMap || flag.value == &flags.ReservedCodeCacheSize;
    if (flag.setByUser && !isNeutral) hash = checksum(flag.valueText(), checksum(flag.name, hash));
  }
  return hash;
}

std::string applicationFileName(uint64_t environment) {
  constexpr size_t kMaxTitle = 48;
  std::string_view command = vmOptions().javaCommand;
  const std::string_view main = takeUntil(command, ' ');
  uint64_t hash = checksum(main, environment);
  for (const char* path : {"java.class.path", "jdk.module.path"}) hash = checksum(vmOptions().property(path), hash);

  // Only to tell a person whose file it is.
  std::string title(main.substr(main.size() - std::min(main.size(), kMaxTitle)));
  title.erase(0, title.rfind('/') + 1);
  std::ranges::replace_if(title, [](char c) { return c != '.' && (c < 0 || std::isalnum(c) == 0); }, '_');
  return fmt::format("{:016x}-{}.cache", hash, title);
}

}  // namespace siphon::cache
