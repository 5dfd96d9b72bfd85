#include "tools/common/attach_client.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/jmap/modes.h"

namespace siphon::tools {
namespace {

int run(const Arguments& arguments) {
  if (!arguments.mode) {
    printHelp();
    return arguments.operands.empty() ? 1 : 0;  // As the stock tool has it.
  }
  std::string_view mode = arguments.mode->name;
  if (arguments.has("--counters-only") && mode != "-heap") failUsage("--counters-only goes with -heap");
  if (arguments.has("--json") && mode != "-heap" && mode != "-histo") failUsage("--json goes with -heap and -histo");
  if (mode == "-heap") {
    showHeap(arguments);
  } else if (mode == "-histo") {
    showHistogram(arguments);
  } else if (mode == "-dump") {
    dumpHeap(arguments);
  } else {
    Jvm jvm = findOnlyOperand(arguments);
    writeOut(AttachClient(jvm, arguments, kPauseSeconds)
                 .askJcmd(mode == "-clstats" ? "VM.classloader_stats" : "GC.finalizer_info"));
  }
  return 0;
}

}  // namespace

Command toolCommand() {
  return {
      .name = "jmap",
      .run = run,
      .summary = "describe or dump a Java VM's heap",
      .usage = {"-heap [--counters-only] [--json] <pid | main class>", "-histo[:<options>] [--json] <pid | main class>",
                "-dump:<options> <pid | main class>", "-clstats | -finalizerinfo <pid | main class>"},
      .description =
          "-heap does not pause the VM. -histo and -dump do, and with the option 'live' they first run a full\n"
          "collection. Options are separated by commas, as in -dump:live,format=b,file=heap.hprof.",
      .options =
          {{.spellings = "-heap", .help = "Print the heap's configuration and the use of each space", .isMode = true},
           {.spellings = "-histo",
            .value = "<options>",
            .help = "Count objects by class. Options: live, all, file=<path>, parallel=<threads>",
            .valueAfterColon = true,
            .isMode = true},
           {.spellings = "-dump",
            .value = "<options>",
            .help = "Write an HPROF dump. Options: file=<path>, live, all, format=b, gz=<1-9>",
            .valueAfterColon = true,
            .isMode = true},
           {.spellings = "-clstats", .help = "Print statistics of the class loaders", .isMode = true},
           {.spellings = "-finalizerinfo", .help = "Count the objects that await finalization", .isMode = true},
           {.spellings = "--counters-only", .help = "With -heap, do not attach, and leave out what the counters lack"},
           kJsonOption,
           kTimeoutOption},
      .helpStream = stderr,
  };
}

}  // namespace siphon::tools
