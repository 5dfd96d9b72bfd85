#include "tools/javap/page.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "tools/common/output.h"

namespace siphon::tools::javap {
namespace {

constexpr size_t kCommentColumn = 40;
constexpr size_t kFlushSize = 60'000;

/// Java pads by UTF-16 code units.
int unitsIn(std::string_view utf8) {
  int units = 0;
  for (const unsigned char byte : utf8) units += ((byte & 0xc0) != 0x80 ? 1 : 0) + (byte >= 0xf0 ? 1 : 0);
  return units;
}

}  // namespace

void Page::put(std::string_view text) {
  while (true) {
    const size_t end = text.find('\n');
    const std::string_view piece = text.substr(0, end);
    if (lineIsBlank_ && piece.find_first_not_of(' ') != std::string_view::npos) startLine();
    text_ += piece;
    if (end == std::string_view::npos) return;
    endLine();
    text.remove_prefix(end + 1);
  }
}

void Page::put(Comment) {
  text_.resize(std::max(text_.size() + 1, lineStart_ + indent_ + kCommentColumn), ' ');
  text_ += "// ";
}

void Page::put(Padded<int64_t> number) {
  std::array<char, 20> digits;
  const auto length = static_cast<int>(std::to_chars(digits.begin(), digits.end(), number.value).ptr - digits.data());
  if (lineIsBlank_) startLine();
  if (number.width > length) text_.append(number.width - length, ' ');
  text_.append(digits.data(), length);
}

void Page::put(Padded<std::string_view> text) {
  const int padding = std::max(std::abs(text.width) - unitsIn(text.value), 0);
  if (text.width > 0) text_.append(padding, ' ');
  put(text.value);
  if (text.width < 0) text_.append(padding, ' ');
}

void Page::startLine() {
  text_.append(indent_, ' ');
  lineIsBlank_ = false;
}

void Page::endLine() {
  while (text_.size() > lineStart_ && text_.back() == ' ') text_.pop_back();
  text_ += '\n';
  lineStart_ = text_.size();
  lineIsBlank_ = true;
  if (lineStart_ > kFlushSize) flush();
}

void Page::flush() {
  writeOut(std::string_view(text_).substr(0, lineStart_));
  text_.erase(0, lineStart_);
  lineStart_ = 0;
}

}  // namespace siphon::tools::javap
