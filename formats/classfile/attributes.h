// The standard attributes (JVMS 4.7), read in place and on demand. Every reader is safe on any bytes.
//
//   for (Attribute attribute : method.attributes) {
//     if (attribute.kind(pool) == AttributeKind::kCode) use(attribute.as<Code>());
//   }
//   for (InnerClass inner : findAttribute<InnerClasses>(file.attributes, pool, AttributeKind::kInnerClasses)) ...
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/classfile/access_flags.h"
#include "formats/classfile/bytes.h"
#include "formats/classfile/constant_pool.h"

// Each attribute, and the type to read it as. `uint16_t` is a constant-pool index.
// clang-format off
#define SIPHON_ATTRIBUTES(X)                                                   \
  X(Code)                                 /* Code */                           \
  X(LineNumberTable)                      /* LineNumberTable */                \
  X(LocalVariableTable)                   /* LocalVariableTable */             \
  X(LocalVariableTypeTable)               /* LocalVariableTable */             \
  X(StackMapTable)                        /* StackMapTable, stack_map.h */     \
  X(Signature)                            /* uint16_t */                       \
  X(Exceptions)                           /* IndexTable */                     \
  X(ConstantValue)                        /* uint16_t */                       \
  X(SourceFile)                           /* uint16_t */                       \
  X(InnerClasses)                         /* InnerClasses */                   \
  X(EnclosingMethod)                      /* EnclosingMethod */                \
  X(BootstrapMethods)                     /* BootstrapMethods */               \
  X(NestHost)                             /* uint16_t */                       \
  X(NestMembers)                          /* IndexTable */                     \
  X(PermittedSubclasses)                  /* IndexTable */                     \
  X(Record)                               /* RecordComponents */               \
  X(MethodParameters)                     /* MethodParameters */               \
  X(RuntimeVisibleAnnotations)            /* Annotations */                    \
  X(RuntimeInvisibleAnnotations)          /* Annotations */                    \
  X(RuntimeVisibleParameterAnnotations)                                        \
  X(RuntimeInvisibleParameterAnnotations)                                      \
  X(RuntimeVisibleTypeAnnotations)                                             \
  X(RuntimeInvisibleTypeAnnotations)                                           \
  X(AnnotationDefault)                                                         \
  X(Deprecated)                                                                \
  X(Synthetic)                                                                 \
  X(SourceDebugExtension)                                                      \
  X(Module)                                                                    \
  X(ModulePackages)                       /* IndexTable */                     \
  X(ModuleMainClass)                      /* uint16_t */
// clang-format on

namespace siphon::classfile {

enum class AttributeKind : uint8_t {
#define SIPHON_ATTRIBUTE_ENUM(name) k##name,
  SIPHON_ATTRIBUTES(SIPHON_ATTRIBUTE_ENUM)
#undef SIPHON_ATTRIBUTE_ENUM
      kUnknown,
};

AttributeKind attributeKind(std::string_view name);
std::string_view attributeName(AttributeKind kind);

struct Attribute {
  uint16_t nameIndex = 0;
  Bytes data;  ///< Without the name and length. For annotations, the raw bytes that reflection wants.

  static Attribute read(ByteReader& reader) { return {reader.u2(), reader.bytes(reader.u4())}; }

  AttributeKind kind(const ConstantPoolView& pool) const {
    return pool.tag(nameIndex) == Tag::kUtf8 ? attributeKind(pool.utf8(nameIndex)) : AttributeKind::kUnknown;
  }
  template <typename T>
  T as() const {
    ByteReader reader(data);
    return readEntry<T>(reader);
  }
};
using Attributes = Table<Attribute>;

/// The first attribute of a kind.
std::optional<Attribute> findAttribute(const Attributes& attributes, const ConstantPoolView& pool, AttributeKind kind);

/// The first attribute of a kind, read as T; if there is none, an empty table or index 0.
template <typename T>
T findAttribute(const Attributes& attributes, const ConstantPoolView& pool, AttributeKind kind) {
  const std::optional<Attribute> attribute = findAttribute(attributes, pool, kind);
  return attribute ? attribute->as<T>() : T{};
}

struct ExceptionHandler {
  static constexpr size_t kSize = 8;
  uint16_t startPc;
  uint16_t endPc;  ///< Exclusive.
  uint16_t handlerPc;
  uint16_t catchType;  ///< 0 catches everything.

  static ExceptionHandler read(ByteReader& reader) { return {reader.u2(), reader.u2(), reader.u2(), reader.u2()}; }
  bool covers(int bci) const { return startPc <= bci && bci < endPc; }
};
using ExceptionTable = Table<ExceptionHandler>;

struct Code {
  uint16_t maxStack = 0;
  uint16_t maxLocals = 0;
  Bytes code;
  ExceptionTable handlers;
  Attributes attributes;

  static Code read(ByteReader& reader) {
    return {reader.u2(), reader.u2(), reader.bytes(reader.u4()), ExceptionTable::read(reader),
            Attributes::read(reader)};
  }
};

struct LineNumber {
  static constexpr size_t kSize = 4;
  uint16_t startPc;
  uint16_t line;

  static LineNumber read(ByteReader& reader) { return {reader.u2(), reader.u2()}; }
};
using LineNumberTable = Table<LineNumber>;

/// The source line of an instruction, or -1. Searches all the line tables among a Code attribute's attributes.
int lineNumberAt(const Attributes& codeAttributes, const ConstantPoolView& pool, int bci);

struct LocalVariable {
  static constexpr size_t kSize = 10;
  uint16_t startPc;
  uint16_t length;
  uint16_t nameIndex;
  uint16_t descriptorIndex;  ///< A signature, in a LocalVariableTypeTable.
  uint16_t slot;

  static LocalVariable read(ByteReader& reader) {
    return {reader.u2(), reader.u2(), reader.u2(), reader.u2(), reader.u2()};
  }
};
using LocalVariableTable = Table<LocalVariable>;

struct InnerClass {
  static constexpr size_t kSize = 8;
  uint16_t innerClassIndex;
  uint16_t outerClassIndex;  ///< 0 unless a member.
  uint16_t nameIndex;        ///< 0 if anonymous.
  AccessFlags flags;

  static InnerClass read(ByteReader& reader) { return {reader.u2(), reader.u2(), reader.u2(), {reader.u2()}}; }
};
using InnerClasses = Table<InnerClass>;

struct EnclosingMethod {
  uint16_t classIndex = 0;
  uint16_t methodIndex = 0;  ///< A NameAndType, or 0.

  static EnclosingMethod read(ByteReader& reader) { return {reader.u2(), reader.u2()}; }
};

struct BootstrapMethod {
  uint16_t methodHandleIndex = 0;
  IndexTable arguments;

  static BootstrapMethod read(ByteReader& reader) { return {reader.u2(), IndexTable::read(reader)}; }
};
using BootstrapMethods = Table<BootstrapMethod>;

struct RecordComponent {
  uint16_t nameIndex = 0;
  uint16_t descriptorIndex = 0;
  Attributes attributes;

  static RecordComponent read(ByteReader& reader) { return {reader.u2(), reader.u2(), Attributes::read(reader)}; }
};
using RecordComponents = Table<RecordComponent>;

struct MethodParameter {
  static constexpr size_t kSize = 4;
  uint16_t nameIndex;  ///< 0 if it has no name.
  AccessFlags flags;

  static MethodParameter read(ByteReader& reader) { return {reader.u2(), {reader.u2()}}; }
};
/// The one table whose count is a single byte.
struct MethodParameters : Table<MethodParameter> {
  static MethodParameters read(ByteReader& reader) { return {Table::read(reader, reader.u1())}; }
};

struct Annotation {
  uint16_t typeIndex = 0;
  Bytes elements;  ///< The count of element-value pairs, then the pairs.

  static Annotation read(ByteReader& reader);

  /// Such as "Ljdk/internal/vm/annotation/Stable;". Empty if the index is bad: no format check covers annotations.
  std::string_view typeName(const ConstantPoolView& pool) const {
    return pool.tag(typeIndex) == Tag::kUtf8 ? pool.utf8(typeIndex) : std::string_view();
  }
};
using Annotations = Table<Annotation>;

}  // namespace siphon::classfile
