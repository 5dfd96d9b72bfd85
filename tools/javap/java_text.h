// Spells values and names as javap shows them. Text is standard UTF-8 unless its type says otherwise.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace siphon::tools::javap {

/// In the layout of Java's toString, with the fewest digits that identify the value.
std::string decimalText(float value);
std::string decimalText(double value);

/// With quotes, backslashes and control characters escaped.
std::string escaped(std::string_view text);
/// As it is if it is made of Java identifiers and slashes, and otherwise in quotes.
std::string quotedIfOdd(std::string_view name);
/// A Java literal in ASCII, with its quotes.
std::string literal(std::u16string_view units, char quote);
/// Two lower-case digits a byte.
std::string hexText(std::span<const uint8_t> bytes);

}  // namespace siphon::tools::javap
