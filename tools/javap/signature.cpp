#include "tools/javap/signature.h"

#include <algorithm>
#include <utility>

#include "formats/classfile/descriptor.h"

namespace siphon::tools::javap {
namespace {

/// Bounds the recursion, above the 255 dimensions that an array may have.
constexpr int kMaxDepth = 1000;

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  std::optional<Signature> parse(bool showObjectBounds) {
    Signature signature;
    if (take('<')) {
      while (until('>')) {
        signature.typeParameters += signature.typeParameters.empty() ? "<" : ", ";
        signature.typeParameters += typeParameter(showObjectBounds);
      }
      signature.typeParameters += '>';
    }
    if (take('(')) {
      while (until(')')) appendType(signature.parameters.emplace_back(), 0);
    }
    do {
      take('^');
      appendType(signature.types.emplace_back(), 0);
    } while (!rest_.empty());
    return failed_ ? std::nullopt : std::optional(std::move(signature));
  }

 private:
  bool take(char c) {
    const bool found = rest_.starts_with(c);
    if (found) rest_.remove_prefix(1);
    return found;
  }
  /// Whether a list goes on; takes its end.
  bool until(char end) { return !take(end) && !failed_; }

  void fail() {
    failed_ = true;
    rest_ = {};
  }

  std::string_view takeName() {
    const auto* end = std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == ';' || c == '<' || c == ':'; });
    const std::string_view name(rest_.begin(), end);
    rest_.remove_prefix(name.size());
    return name;
  }

  std::string typeParameter(bool showObjectBounds) {
    std::string text(takeName());
    if (!rest_.starts_with(':')) fail();
    const char* separator = " extends ";
    while (take(':')) {
      if (rest_.starts_with(':')) continue;  // No class bound.
      std::string bound;
      appendType(bound, 0);
      if (showObjectBounds || bound != kObject) text.append(std::exchange(separator, " & ")).append(bound);
    }
    return text;
  }

  void appendType(std::string& out, int depth) {
    if (rest_.empty() || depth > kMaxDepth) return fail();
    const char first = rest_.front();
    rest_.remove_prefix(1);
    if (first == 'L' || first == 'T') {
      appendName(out, depth);
    } else if (first == '[') {
      appendType(out, depth + 1);
      out += "[]";
    } else if (first == '*') {
      out += '?';
    } else if (first == '+' || first == '-') {
      out += first == '+' ? "? extends " : "? super ";
      appendType(out, depth + 1);
    } else if (const std::string_view name = javaName(classfile::basicTypeOf(first)); !name.empty()) {
      out += name;
    } else {
      fail();
    }
  }

  /// Up to the semicolon. The dot before an inner class's name is copied with that name.
  void appendName(std::string& out, int depth) {
    for (out += takeName(); until(';'); out += takeName()) {
      if (take(':')) {
        out += ':';
      } else if (take('<')) {
        for (const char* separator = "<"; until('>'); separator = ", ") appendType(out += separator, depth + 1);
        out += '>';
      } else {
        fail();
      }
    }
  }

  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace

std::optional<Signature> parseSignature(std::string_view text, bool showObjectBounds) {
  return Parser(text).parse(showObjectBounds);
}

}  // namespace siphon::tools::javap
