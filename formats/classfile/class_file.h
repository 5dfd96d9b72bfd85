// The structure of a class file (JVMS 4.1). Parsing finds where things lie and is safe on any bytes; whether they
// make sense is for format_check.h.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/classfile/access_flags.h"
#include "formats/classfile/attributes.h"
#include "formats/classfile/bytes.h"
#include "formats/classfile/constant_pool.h"

namespace siphon::classfile {

inline constexpr uint32_t kMagic = 0xCAFEBABE;

/// The major version of a Java release's class files: 17 gives 61.
constexpr uint16_t majorVersionOf(int javaRelease) { return static_cast<uint16_t>(44 + javaRelease); }

/// A field or a method.
struct Member {
  AccessFlags flags;
  uint16_t nameIndex = 0;
  uint16_t descriptorIndex = 0;
  Attributes attributes;

  static Member read(ByteReader& reader) { return {{reader.u2()}, reader.u2(), reader.u2(), Attributes::read(reader)}; }
};

enum class ParseError : uint8_t { kNone, kTruncated, kBadMagic, kBadConstantTag, kExtraBytes };

/// The parts of a class file, in order.
enum class Section : uint8_t { kVersion, kConstantPool, kHeader, kFields, kMethods, kAttributes, kEnd };

/// Points into the bytes that it was parsed from, which must outlive it.
struct ClassFile {
  Bytes bytes;
  uint16_t minorVersion = 0;
  uint16_t majorVersion = 0;
  std::vector<uint32_t> poolOffsets;  ///< As ConstantPoolView wants them.
  AccessFlags flags;
  uint16_t thisClass = 0;
  uint16_t superClass = 0;  ///< 0 for java/lang/Object and module-info.
  IndexTable interfaces;
  std::vector<Member> fields;
  std::vector<Member> methods;
  Attributes attributes;

  // After an error, all that came before it is filled in.
  ParseError error = ParseError::kNone;
  Section stoppedIn = Section::kVersion;
  uint32_t stoppedAt = 0;  ///< The offset of the constant, member or section that could not be read.

  bool ok() const { return error == ParseError::kNone; }
  ConstantPoolView pool() const {
    return {bytes.data(), poolOffsets.data(), static_cast<uint32_t>(poolOffsets.size())};
  }

  // These expect sound constant-pool references.
  std::string_view name() const { return pool().className(thisClass); }
  std::string_view superName() const { return superClass != 0 ? pool().className(superClass) : std::string_view(); }
  std::string_view nameOf(const Member& member) const { return pool().utf8(member.nameIndex); }
  std::string_view descriptorOf(const Member& member) const { return pool().utf8(member.descriptorIndex); }

  /// Nothing for an abstract or native method.
  std::optional<Code> codeOf(const Member& method) const;
};

ClassFile parseClassFile(Bytes bytes);

}  // namespace siphon::classfile
