#pragma once

#include <optional>
#include <span>

#include "formats/classfile/class_file.h"
#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/object/known.h"
#include "vm/thread/thread.h"

// The steps that make a Class, in their order. class_definition.cpp and array_classes.cpp take them.
namespace siphon {

/// Makes room for that much metadata: collects when Metaspace reaches its threshold, and throws OutOfMemoryError at
/// its limit.
Result<void> reserveMetaspace(Thread& thread, size_t bytes);
/// Zeroed, with room for a vtable of that length.
Class& allocateClass(MetadataUnit& unit, std::string_view name, size_t vtableCapacity);

struct MemberOptions {
  std::optional<KnownClass> knownAs;
  bool obeysVmAnnotations = false;
};

/// `type.bytes` and `type.constants` are those of `file`, or a copy.
void readMembers(Class& type, const classfile::ClassFile& file, const MemberOptions& options);
void layOutInstanceFields(Class& type);

/// Fills in the display and the secondary supertypes. `parent` is the supertype that precedes it in the display.
void buildSubtypeTables(Class& type, const Class* parent, std::span<const Compact<Class>> interfaces, bool secondary);
/// Its secondary supertypes, with nulls between them.
std::span<const Compact<Class>> secondarySupersOf(const Class& type);

/// Throws IncompatibleClassChangeError if the class overrides a final method.
Result<void> buildVtable(Thread& thread, Class& type);

/// Also lays out the static fields. Put off, for the first few classes, until java.lang.Class has been loaded.
Result<void> createMirror(Thread& thread, Class& type, Handle<> protectionDomain = {}, Handle<> classData = {});
/// Returns the size of the mirror.
uint32_t layOutStaticFields(Class& type, uint32_t start);

Result<void> createPrimitiveClasses(Thread& thread);

/// Sets a fact that compiled code may have assumed to be false, and invalidates that code. Objects may move.
void noteOverrides(Thread& thread, const Class& type);

}  // namespace siphon
