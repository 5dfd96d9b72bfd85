// The names of flag bits, in the order in which javap lists them.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "formats/classfile/access_flags.h"

namespace siphon::tools::javap {

enum class FlagOwner : uint8_t { kClass, kInnerClass, kField, kMethod };

/// Such as "public static ".
std::string modifiersOf(classfile::AccessFlags flags, FlagOwner owner);
/// Such as "(0x0009) ACC_PUBLIC, ACC_STATIC".
std::string describeFlags(classfile::AccessFlags flags, FlagOwner owner);

struct FlagName {
  uint16_t bit;
  std::string_view text;
};

/// The texts of the bits that are set, run together.
std::string flagTexts(uint16_t bits, std::initializer_list<FlagName> names);

}  // namespace siphon::tools::javap
