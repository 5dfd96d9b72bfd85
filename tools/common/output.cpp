#include "tools/common/output.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "tools/common/error.h"

namespace siphon::tools {
namespace {

std::string escapeControls(std::string_view text, bool keepNewlines) {
  std::string escaped;
  for (size_t i = 0; i < text.size(); i++) {
    auto byte = static_cast<unsigned char>(text[i]);
    bool startsC1Control = byte == 0xc2 && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    if (startsC1Control) {
      escaped += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[++i]));
    } else if ((byte >= ' ' && byte != 0x7f) || byte == '\t' || (byte == '\n' && keepNewlines)) {
      escaped += text[i];
    } else {
      escaped += byte == '\n' ? "\\n" : byte == '\r' ? "\\r" : fmt::format("\\x{:02x}", byte);
    }
  }
  return escaped;
}

[[noreturn]] void failToWrite() {
  if (errno == EPIPE) std::_Exit(0);  // SIGPIPE does this unless the caller ignores it.
  fail("cannot write the output: {}", std::strerror(errno));
}

}  // namespace

void writeOut(std::string_view text) {
  static const bool isTerminal = isatty(STDOUT_FILENO) != 0;
  std::string escaped;
  if (isTerminal) text = escaped = escapeControls(text, true);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) failToWrite();
}

void flushOut() {
  if (std::fflush(stdout) != 0) failToWrite();
}

void writeError(std::string_view message) {
  std::fflush(stdout);
  std::fputs(fmt::format("{}: {}\n", program_invocation_short_name, oneLine(message)).c_str(), stderr);
}

std::string oneLine(std::string_view text) { return escapeControls(text, false); }

}  // namespace siphon::tools
