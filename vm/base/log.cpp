#include "vm/base/log.h"

#include "vm/base/flags.h"
#include "vm/base/log_output.h"

namespace siphon {

bool isVerbose(LogTag tag) { return LogOutput::find("stdout")->selects(tag); }

void setVerbose(LogTag tag, bool on) { LogOutput::find("stdout")->select(tag, on); }

void writeLogLine(LogTag tag, std::string_view text) { LogOutput::writeToAll(tag, text); }

std::FILE* vmOutput() { return flags.DisplayVMOutputToStderr ? stderr : stdout; }

}  // namespace siphon
