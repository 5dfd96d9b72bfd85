#define OPENSSL_API_COMPAT 10101  // The newer digest functions would link all of OpenSSL in.
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>

#include "tools/common/command_line.h"
#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/javap/class_finder.h"
#include "tools/javap/java_text.h"
#include "tools/javap/printers.h"

namespace siphon::tools::javap {
namespace {

constexpr int kExitError = 1;
constexpr int kExitUsage = 2;

/// Scripts know the stock tool's "Error: " and "Warning: ".
void report(std::string_view severity, std::string_view message) {
  flushOut();
  std::fputs(fmt::format("{}: {}\n", severity, oneLine(message)).c_str(), stderr);
}

int reportUsageError(const Command&, const UsageError& error) {
  std::string message = error.what();
  if (error.kind == UsageError::Kind::kUnknownOption) message = "unknown option: " + error.argument;
  if (error.kind == UsageError::Kind::kMissingValue) message = "no value given for " + error.argument;
  report("Error", message);
  writeOut("Usage: javap <options> <classes>\nuse --help for a list of possible options\n");
  return kExitUsage;
}

Access accessOf(const Arguments& arguments) {
  constexpr std::array kSpellings = {"-public", "-protected", "-package", "-p"};  // In the order of Access.
  std::vector<std::string_view> given;
  Access access = Access::kPackage;
  for (size_t i = 0; i < kSpellings.size(); i++) {
    if (!arguments.has(kSpellings[i])) continue;
    given.emplace_back(kSpellings[i]);
    access = static_cast<Access>(i);
  }
  if (given.size() > 1) failUsage("bad combination of options: {}", join(given, " "));
  return access;
}

Options optionsOf(const Arguments& arguments) {
  const bool verbose = arguments.has("-v");
  return {.access = accessOf(arguments),
          .verbose = verbose,
          .code = arguments.has("-c"),
          .lines = arguments.has("-l"),
          .descriptors = verbose || arguments.has("-s"),
          .constants = arguments.has("-constants"),
          .origin = verbose || arguments.has("-sysinfo")};
}

SearchOptions searchOptionsOf(const Arguments& arguments) {
  const std::optional<std::string> system = arguments.value("--system");
  if (system && system != "none" && !openJdk(*system, ""))
    failUsage("invalid use of option: --system; {} is no JDK", *system);
  const std::optional<int> release = parseInteger<int>(arguments.value("--multi-release").value_or("0"));
  if (!release) failUsage("invalid use of option: --multi-release; it takes a number such as 17");
  return {.classPath = arguments.value("-cp").value_or("."),
          .bootClassPath = arguments.value("-bootclasspath"),
          .module = arguments.value("--module"),
          .modulePath = arguments.value("--module-path").value_or(""),
          .upgradeModulePath = arguments.value("--upgrade-module-path").value_or(""),
          .system = system,
          .release = *release};
}

/// Like `java -version`, this names the class library's release.
void printJdkVersion(std::string_view key) {
  const std::vector<uint8_t> bytes = readFile(defaultJdk() / "release").value_or(Resource()).bytes;
  const std::string release(bytes.begin(), bytes.end());
  const std::string_view version = splitOnce(after(release, fmt::format("{}=\"", key)), '"').first;
  writeOut(fmt::format("{}\n", version.empty() ? "17" : version));
}

void printOrigin(Page& page, const Resource& resource) {
  const std::time_t seconds = resource.modifiedMillis / 1000;
  std::tm time{};
  localtime_r(&seconds, &time);
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%b %-d, %Y", &time);

  SHA256_CTX hash{};
  std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA256_Init(&hash);
  SHA256_Update(&hash, resource.bytes.data(), resource.bytes.size());
  SHA256_Final(digest.data(), &hash);

  page.line("Classfile ", resource.location);
  page.line("  Last modified ", date.data(), "; size ", resource.bytes.size(), " bytes");
  page.line("  SHA-256 checksum ", hexText(digest));
}

void failIfUnparsed(const classfile::ClassFile& file, const std::string& argument) {
  switch (file.error) {
    case classfile::ParseError::kTruncated:
      fail("unexpected end of file while reading {}", argument);
    case classfile::ParseError::kBadMagic:
      fail("{} is not a class file", argument);
    case classfile::ParseError::kBadConstantTag:
      fail("error while reading constant pool for {}: unknown tag {} at byte {}", argument, file.bytes[file.stoppedAt],
           file.stoppedAt);
    default:
      return;
  }
}

std::string withDots(std::string name) {
  std::replace_if(name.begin(), name.end(), [](char c) { return c == '/' || c == '$'; }, '.');
  return name;
}

/// Prints all that can be read, then throws if that was not everything.
void list(const Resource& resource, const std::string& argument, const Options& options, Page& page) {
  const classfile::ClassFile file = classfile::parseClassFile(resource.bytes);
  Listing listing(file, options, page);
  if (file.stoppedIn > classfile::Section::kHeader) {
    if (!argument.ends_with(".class") && withDots(listing.name(file.thisClass)) != withDots(argument)) {
      report("Warning", fmt::format("File {} does not contain class {}", resource.name, argument));
    }
    if (options.origin) printOrigin(page, resource);
    printClass(listing);
    page.flush();
  }
  failIfUnparsed(file, argument);
  if (!listing.damage().empty()) fail("{} is damaged: {}", argument, listing.damage());
}

/// Whether `work` succeeded.
template <typename Work>
bool reportingErrors(Work&& work) {
  try {
    work();
    return true;
  } catch (const ToolError& error) {
    report("Error", error.what());
    return false;
  }
}

int run(const Arguments& arguments) {
  const Options options = optionsOf(arguments);
  const SearchOptions search = searchOptionsOf(arguments);
  if (arguments.has("--jdk-version") || arguments.has("-fullversion")) {
    printJdkVersion(arguments.has("-fullversion") ? "JAVA_RUNTIME_VERSION" : "JAVA_VERSION");
  } else if (arguments.operands.empty()) {
    if (!arguments.options.empty()) failUsage("no classes specified");
    printHelp();
    return kExitUsage;
  }

  std::optional<ClassFinder> finder;
  if (!reportingErrors([&] { finder.emplace(search); })) return kExitError;
  Page page;  // As in the stock tool, a line that one class leaves open goes on in the next.
  int exitCode = 0;
  for (const std::string& argument : arguments.operands) {
    if (reportingErrors([&] { list(finder->find(argument), argument, options, page); })) continue;
    exitCode = kExitError;
    page = Page();
  }
  return exitCode;
}

Command command() {
  return {
      .name = "javap",
      .run = run,
      .summary = "disassemble class files",
      .usage = {"<options> <classes>"},
      .description =
          "A class is a file (path/to/Main.class), a name (java.lang.Object) or a URL\n"
          "(jar:file:///path/to/app.jar!/pkg/Main.class, jrt:/java.base/java/lang/Object.class).",
      .options =
          {
              {.spellings = "-v -verbose -all", .help = "Print everything: constant pool, flags, code and attributes"},
              {.spellings = "-c", .help = "Disassemble the code"},
              {.spellings = "-l", .help = "Print line number and local variable tables"},
              {.spellings = "-s", .help = "Print descriptors"},
              {.spellings = "-constants", .help = "Print the values of constant fields"},
              {.spellings = "-sysinfo", .help = "Print each class's path, date, size and SHA-256 hash"},
              {.spellings = "-public", .help = "Show only public members"},
              {.spellings = "-protected", .help = "Show public and protected members"},
              {.spellings = "-package", .help = "Show all but private members (the default)"},
              {.spellings = "-p -private", .help = "Show all members"},
              {.spellings = "-cp -classpath --class-path",
               .value = "<path>",
               .help = "Where to find classes",
               .variable = "CLASSPATH"},
              {.spellings = "-bootclasspath --boot-class-path",
               .value = "<path>",
               .help = "Search here instead of in the JDK"},
              {.spellings = "--module -m", .value = "<module>", .help = "Search this module alone"},
              {.spellings = "--module-path", .value = "<path>", .help = "Where to find the module, after the JDK"},
              {.spellings = "--upgrade-module-path",
               .value = "<path>",
               .help = "Where to find the module, before the JDK"},
              {.spellings = "--system", .value = "<jdk>", .help = "The JDK in which to find the module, or none"},
              {.spellings = "--multi-release",
               .value = "<release>",
               .help = "The release to pick in multi-release jars"},
              {.spellings = "--jdk-version -version",
               .help = "Print the version of the JDK whose classes are searched"},
              {.spellings = "-fullversion", .help = "Print that version with its build"},
          },
      .operandEndsOptions = true,
      .completesVms = false,
      .reportUsageError = reportUsageError,
  };
}

}  // namespace
}  // namespace siphon::tools::javap

siphon::tools::Command siphon::tools::toolCommand() { return javap::command(); }
