#include "tools/common/attach_client.h"
#include "tools/common/output.h"

namespace siphon::tools {
namespace {

int run(const Arguments& arguments) {
  Jvm jvm = findOnlyOperand(arguments);
  std::string detail = std::string(arguments.has("-e") ? "-e " : "") + (arguments.has("-l") ? "-l" : "");
  writeOut(AttachClient(jvm, arguments, kPauseSeconds).ask({"threaddump", {detail}}));
  return 0;
}

}  // namespace

Command toolCommand() {
  return {
      .name = "jstack",
      .run = run,
      .summary = "print the stacks of a Java VM's threads",
      .usage = {"[-l] [-e] <pid | main class>"},
      .description = "The VM pauses while it takes the stacks.",
      .options = {{.spellings = "-l", .help = "Add the java.util.concurrent locks that each thread holds"},
                  {.spellings = "-e", .help = "Add more about each thread (JDK 11 and later)"},
                  kTimeoutOption},
      .helpStream = stderr,
  };
}

}  // namespace siphon::tools
