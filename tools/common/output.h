// Data goes to stdout and errors to stderr. Much of it is another process's text, which must stay text on a terminal.
#pragma once

#include <string>
#include <string_view>

namespace siphon::tools {

/// Buffered. The bytes pass unchanged, except that a terminal gets no control characters but tab and newline.
void writeOut(std::string_view text);
/// Fails if output was lost, and ends the program quietly if its reader has left.
void flushOut();

/// One line on stderr, after the tool's name.
void writeError(std::string_view message);

/// The text with line breaks and other control characters, but for tabs, spelled as escapes.
std::string oneLine(std::string_view text);

}  // namespace siphon::tools
