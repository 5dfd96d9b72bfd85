// Assembles small class files, sound or not.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "formats/classfile/class_file.h"
#include "formats/classfile/opcodes.h"

namespace siphon::classfile {

/// Bytes that concatenate: Blob{Opcode::kSipush, u2(300), Opcode::kIreturn}.
struct Blob {
  std::vector<uint8_t> bytes;

  Blob() = default;
  // NOLINTBEGIN(google-explicit-constructor): the conversions are the notation.
  Blob(int byte) : bytes(1, static_cast<uint8_t>(byte)) {}
  Blob(Opcode opcode) : Blob(static_cast<int>(opcode)) {}
  Blob(Tag tag) : Blob(static_cast<int>(tag)) {}
  // NOLINTEND(google-explicit-constructor)
  Blob(std::initializer_list<Blob> parts) {
    for (const Blob& part : parts) bytes.insert(bytes.end(), part.bytes.begin(), part.bytes.end());
  }
  int size() const { return static_cast<int>(bytes.size()); }
};

inline Blob u2(int value) { return {value >> 8, value}; }
inline Blob u4(int value) { return {u2(value >> 16), u2(value)}; }

/// A u2 count, then the items.
inline Blob counted(const std::vector<Blob>& items) {
  Blob all = u2(static_cast<int>(items.size()));
  for (const Blob& item : items) all.bytes.insert(all.bytes.end(), item.bytes.begin(), item.bytes.end());
  return all;
}

inline Blob repeated(const Blob& item, int times) {
  Blob all;
  for (int i = 0; i < times; i++) all.bytes.insert(all.bytes.end(), item.bytes.begin(), item.bytes.end());
  return all;
}

/// Methods that add a constant return its index, as two bytes.
struct ClassBuilder {
  int major = 61;
  int minor = 0;
  int flags = kAccPublic | kAccSuper;
  std::string_view name = "p/T";
  std::string_view superName = "java/lang/Object";
  std::vector<Blob> interfaces;
  std::vector<Blob> fields;
  std::vector<Blob> methods;
  std::vector<Blob> attributes;
  Blob constants;
  int constantCount = 1;

  Blob constant(const Blob& entry, int slots = 1) {
    constants = {constants, entry};
    constantCount += slots;
    return u2(constantCount - slots);
  }
  Blob utf8(std::string_view text) {
    Blob raw;
    raw.bytes.assign(text.begin(), text.end());
    return constant({Tag::kUtf8, u2(raw.size()), raw});
  }
  Blob type(std::string_view className) { return constant({Tag::kClass, utf8(className)}); }
  Blob member(Tag tag, std::string_view owner, std::string_view memberName, std::string_view descriptor) {
    return constant({tag, type(owner), constant({Tag::kNameAndType, utf8(memberName), utf8(descriptor)})});
  }

  Blob attribute(std::string_view attributeName, const Blob& data) {
    return {utf8(attributeName), u4(data.size()), data};
  }
  /// With room for four slots on the stack and four locals.
  Blob code(const Blob& instructions, const std::vector<Blob>& frames = {}, const std::vector<Blob>& handlers = {}) {
    return attribute("Code", {u2(4), u2(4), u4(instructions.size()), instructions, counted(handlers), u2(1),
                              attribute("StackMapTable", counted(frames))});
  }
  void addField(int access, std::string_view fieldName, std::string_view descriptor,
                const std::vector<Blob>& own = {}) {
    fields.push_back({u2(access), utf8(fieldName), utf8(descriptor), counted(own)});
  }
  void addMethod(int access, std::string_view methodName, std::string_view descriptor,
                 const std::vector<Blob>& own = {}) {
    methods.push_back({u2(access), utf8(methodName), utf8(descriptor), counted(own)});
  }

  std::vector<uint8_t> build() {
    const Blob header = {u2(flags), type(name), type(superName), counted(interfaces)};
    return Blob{u4(static_cast<int>(kMagic)),
                u2(minor),
                u2(major),
                u2(constantCount),
                constants,
                header,
                counted(fields),
                counted(methods),
                counted(attributes)}
        .bytes;
  }
};

}  // namespace siphon::classfile
