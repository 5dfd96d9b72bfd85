// Lays text out in lines: indented, with comments in a column, and with no spaces at the end.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace siphon::tools::javap {

/// Text or a number in a field of `width` characters: to the right if the width is positive, else to the left.
template <typename T>
struct Padded {
  T value;
  int width;
};
template <typename T>
Padded(T, int) -> Padded<T>;

/// Moves to the comment column and writes "// ".
inline constexpr struct Comment {
} kComment;

class Page {
 public:
  /// Indents the lines that start during its life.
  class Indent {
   public:
    explicit Indent(Page& page, int levels = 1) : page_(page), columns_(2 * levels) { page_.indent_ += columns_; }
    Indent(const Indent&) = delete;
    ~Indent() { page_.indent_ -= columns_; }

   private:
    Page& page_;
    int columns_;
  };

  template <typename... Parts>
  void print(const Parts&... parts) {
    (put(parts), ...);
  }
  template <typename... Parts>
  void line(const Parts&... parts) {
    print(parts...);
    endLine();
  }

  /// Writes the finished lines to stdout.
  void flush();

 private:
  void put(std::string_view text);
  void put(char c) { put(std::string_view(&c, 1)); }
  void put(std::integral auto number) { put(Padded<int64_t>{static_cast<int64_t>(number), 0}); }
  void put(Comment);
  void put(Padded<int64_t> number);
  void put(Padded<std::string_view> text);
  template <std::integral T>
  void put(Padded<T> number) {
    put(Padded<int64_t>{number.value, number.width});
  }
  void startLine();
  void endLine();

  std::string text_;
  size_t lineStart_ = 0;
  size_t indent_ = 0;
  bool lineIsBlank_ = true;
};

}  // namespace siphon::tools::javap
