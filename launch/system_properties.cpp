#include "launch/system_properties.h"

#include <dlfcn.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <string>

#include "vm/base/flags.h"
#include "vm/runtime/vm_options.h"

namespace siphon::launch {
namespace {

constexpr std::string_view kSystemLibraryPath =
    "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:"
    "/usr/lib/jni:/lib:/usr/lib";

std::string_view parentOf(std::string_view path) { return path.substr(0, path.rfind('/')); }

std::string findJavaHome() {
  // Links are not followed: a home may link to a library that lies elsewhere.
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&findJavaHome), &library);
  const std::string_view folder = parentOf(library.dli_fname);
  if (folder.ends_with("/lib/server")) return std::string(parentOf(parentOf(folder)));

  // Under -XXaltjvm the home is that of the launcher, <home>/bin/java.
  char launcher[PATH_MAX] = {};
  if (readlink("/proc/self/exe", launcher, sizeof(launcher) - 1) < 0) return {};
  return std::string(parentOf(parentOf(launcher)));
}

/// The JDK's own, since it may have gained libraries since the home was linked to it: those for X11 come in a package
/// apart.
std::string findLibraryFolder(const std::string& home) {
  char modules[PATH_MAX] = {};
  const bool isLinked =
      readlink((home + "/lib/modules").c_str(), modules, sizeof(modules) - 1) > 0 && modules[0] == '/';
  return isLinked ? std::string(parentOf(modules)) : home + "/lib";
}

std::string_view executionMode() {
  if (!flags.UseCompiler) return "interpreted mode";
  return flags.CompileAtFirstCall ? "compiled mode" : "mixed mode";
}

}  // namespace

void setProperty(std::string_view name, std::string_view value) {
  auto& properties = vmOptions().properties;
  for (auto& [key, oldValue] : properties) {
    if (key != name) continue;
    oldValue = value;
    return;
  }
  properties.emplace_back(name, value);
}

void setDefaultProperties() {
  const std::string& home = vmOptions().javaHome = findJavaHome();
  setProperty("java.home", home);
  setProperty("sun.boot.library.path", findLibraryFolder(home));
  const char* userPath = std::getenv("LD_LIBRARY_PATH");
  setProperty("java.library.path", (userPath != nullptr ? userPath + std::string(":") : "").append(kSystemLibraryPath));
  const char* classPath = std::getenv("CLASSPATH");
  setProperty("java.class.path", classPath != nullptr ? classPath : "");
}

void setFinalProperties() {
  setProperty("java.vm.specification.name", "Java Virtual Machine Specification");
  setProperty("java.vm.specification.vendor", "Oracle Corporation");
  setProperty("java.vm.specification.version", "17");
  setProperty("java.vm.name", kVmName);
  setProperty("java.vm.vendor", "Siphon");
  setProperty("java.vm.version", SIPHON_VERSION);
  setProperty("java.vm.info", executionMode());
  setProperty("jdk.debug", "release");
  if (flags.UseCompiler) setProperty("sun.management.compiler", "Siphon 64-Bit Compiler");
  if (isSetByUser(&flags.MaxDirectMemorySize)) {
    setProperty("sun.nio.MaxDirectMemorySize", std::to_string(flags.MaxDirectMemorySize));
  }
  if (isSetByUser(&flags.AutoBoxCacheMax)) {
    setProperty("java.lang.Integer.IntegerCache.high", std::to_string(flags.AutoBoxCacheMax));
  }
  std::string appended;
  for (const std::string& entry : vmOptions().bootClassPathAppend) appended += (appended.empty() ? "" : ":") + entry;
  if (!appended.empty()) setProperty("jdk.boot.class.path.append", appended);
}

}  // namespace siphon::launch
