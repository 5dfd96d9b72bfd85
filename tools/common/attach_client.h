// The one attach client. It signals a process only with proof that this is a VM which will survive the signal.
#pragma once

#include <string>

#include "formats/attach/protocol.h"
#include "tools/common/command_line.h"
#include "tools/common/jvm.h"

namespace siphon::tools {

inline constexpr Option kTimeoutOption{
    .spellings = "--timeout", .value = "<seconds>", .help = "Give up on a VM that has not answered in this time"};

/// Time enough for a pause, and for a walk or dump of a large heap.
constexpr double kPauseSeconds = 60;
constexpr double kHeapWalkSeconds = 1800;

class AttachClient {
 public:
  /// Each request may take as long as --timeout says, or else `defaultSeconds`.
  AttachClient(Jvm& jvm, const Arguments& arguments, double defaultSeconds);

  /// Returns the text of the reply. Fails if the VM cannot be reached or reports a failure.
  std::string ask(const attach::Request& request) const;
  std::string askJcmd(std::string_view line) const { return ask({"jcmd", {std::string(line)}}); }

 private:
  Jvm& jvm_;
  double seconds_;
};

/// The one operand of a tool that works on one VM.
Jvm findOnlyOperand(const Arguments& arguments);

}  // namespace siphon::tools
