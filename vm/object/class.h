#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "formats/classfile/attributes.h"
#include "formats/classfile/constant_pool.h"
#include "vm/object/field.h"
#include "vm/object/handle.h"
#include "vm/object/metadata_unit.h"
#include "vm/object/method.h"
#include "vm/object/object.h"

namespace siphon {

struct Package;

/// What the collector must know of an object beyond its reference fields.
enum class ObjectKind : uint8_t {
  kInstance,
  kObjectArray,
  kPrimitiveArray,
  kMirror,  // java.lang.Class: sized by its own field, and followed by static fields. See mirror.h.
  kClassLoader,
  // Subclasses of java.lang.ref.Reference. `referent` is in no RefRun; `discovered` is.
  kSoftReference,
  kWeakReference,
  kFinalReference,
  kPhantomReference,
};

enum class ClassState : uint8_t { kLoaded, kLinked, kInitializing, kFailed, kInitialized };

/// Adjacent reference fields.
struct RefRun {
  uint32_t offset;
  uint32_t count;
};

/// An entry of a class's cache of interface calls: an open-addressed table, filled as calls miss and never full.
/// The slot for a CallTarget is at byte offset `index & interfaceCacheMask`, or after it, wrapping round.
struct alignas(8) InterfaceCacheEntry {
  Compact<const CallTarget> key;
  Compact<Method> method;
};

/// Finds a class's fields or methods by Member::hash: an open-addressed table of their positions plus one. A class
/// with few of them has none.
struct MemberIndex {
  Compact<uint16_t> slots;
  uint32_t mask;
};

/// A class, interface, array class or primitive type. Its vtable follows it in memory.
struct Class {
  static constexpr int kDisplaySize = 8;
  static constexpr uint8_t kSecondary = kDisplaySize;
  /// A flag that no class has.
  static constexpr uint16_t kModifiersAreKept = classfile::kAccSuper;

  // Layout of instances.

  /// Bytes, a multiple of 8; 0 for arrays.
  uint32_t instanceSize;
  ObjectKind objectKind;
  /// For arrays: log2 of the element size, and the element type. For a primitive type, that type.
  uint8_t elementShift;
  BasicType elementType;
  std::atomic<ClassState> state;
  /// The unit is not permanent.
  bool isUnloadable;
  /// Has a finalize() that is not empty, so Object.<init> registers each instance.
  bool hasFinalizer;

  // Subtype tests. A primary type T is a supertype of S if S.display[T.depth] == T. Interfaces, arrays of
  // secondary types and classes too deep for the display are secondary: they are in S.secondarySupers, as is S itself
  // if it is secondary.

  /// The index in the display, or kSecondary.
  uint8_t depth;
  Compact<Class> display[kDisplaySize];
  /// An open-addressed table, at most a quarter full. T is at byte offset `T.hash & secondaryMask`, or after it,
  /// wrapping.
  Compact<Compact<Class>> secondarySupers;
  uint32_t secondaryMask;
  /// A multiple of 4.
  uint32_t hash;

  /// A larger table is stored before its mask; readers load the mask first.
  Compact<InterfaceCacheEntry> interfaceCache;
  uint32_t interfaceCacheMask;

  /// The root that holds the java.lang.Class object.
  Compact<Ref> mirrorSlot;
  Compact<Class> super;
  /// For arrays: the class one dimension down, primitive types too.
  Compact<Class> component;
  /// The class one dimension up, once it has been asked for.
  Compact<Class> arrayClass;
  /// Of instances, inherited ones too.
  std::span<const RefRun> refRuns;
  /// In the mirror.
  RefRun staticRefs;
  /// Offsets of an unused byte, two bytes and four bytes in an instance, for a subclass's fields; 0 where there is
  /// none.
  uint32_t fieldGaps[3];

  /// In internal form: `java/lang/String`, `[I`, `int`. A hidden class's ends in `+0x...`. NUL follows it.
  std::string_view name;
  /// As in the class file; see modifiers() for what reflection shows.
  uint16_t accessFlags;
  uint16_t majorVersion;
  uint16_t vtableLength;
  bool isPrimitive;
  /// Its own entry in `constants`. That of a hidden class means the class itself, whatever its text.
  uint16_t thisClassIndex;
  /// What modifiers() gives and kModifiersAreKept, or 0 before its first call.
  mutable std::atomic<uint16_t> keptModifiers;
  bool isHidden;
  bool isRecord : 1;
  /// Its final instance fields cannot be changed by reflection, so the compiler may fold them.
  bool hasTrustedFinals : 1;

  MetadataUnit* unit;
  /// For arrays, that of the innermost element type.
  Package* package;
  /// The direct ones, in declared order.
  std::span<Compact<Class>> interfaces;
  /// Declared ones in class-file order; injected fields come last.
  std::span<Field> fields;
  std::span<Method> methods;
  MemberIndex fieldIndex;
  MemberIndex methodIndex;

  /// The class file, in memory that lives as long as the class.
  std::span<const uint8_t> bytes;
  classfile::ConstantPoolView constants;
  /// Where the class's own attributes_count is in `bytes`.
  uint32_t attributesOffset;
  /// The runtime's: resolved constants, errors to repeat, the nest host, who initialises.
  Compact<struct LinkState> linkState;
  Compact<Class> nextInUnit;
  /// Its name from one run to the next, or 0; see runtime/loader/class_identity.h.
  uint64_t identity;

  Compact<Method>* vtable() const { return reinterpret_cast<Compact<Method>*>(const_cast<Class*>(this) + 1); }
  Object* mirror() const { return mirrorSlot->get(); }
  Handle<> mirrorHandle() const { return Handle<>(mirrorSlot); }
  ClassLoader* loader() const { return unit->loader(); }

  bool isArray() const { return objectKind == ObjectKind::kObjectArray || objectKind == ObjectKind::kPrimitiveArray; }
  bool isInterface() const { return (accessFlags & classfile::kAccInterface) != 0; }
  bool isAbstract() const { return (accessFlags & classfile::kAccAbstract) != 0; }
  bool isFinal() const { return (accessFlags & classfile::kAccFinal) != 0; }
  bool isPublic() const { return (accessFlags & classfile::kAccPublic) != 0; }
  bool isInitialized() const { return state.load(std::memory_order_acquire) == ClassState::kInitialized; }

  bool isSubtypeOf(const Class& other) const {
    return other.depth != kSecondary ? display[other.depth] == &other : hasSecondarySuper(other);
  }
  bool hasSecondarySuper(const Class& other) const;

  /// Declared in this very class.
  Method* findMethod(std::string_view name, std::string_view descriptor) const;
  Field* findField(std::string_view name, std::string_view descriptor) const;
  /// With the name and descriptor of another class's method.
  Method* findMethodLike(const Member& other) const;
  /// Once `fields` and `methods` are complete.
  void indexMembers();

  /// The class's own; none for arrays and primitive types.
  classfile::Attributes attributes() const;
  /// Those of one of its fields or methods; none for a member that the VM made.
  classfile::Attributes attributesOf(const Member& member) const;

  /// As Class.getName() has it: `java.lang.String`, `[I`, `Foo$$Lambda$1/0x...`.
  std::string externalName() const;
  /// Empty if the class file names none.
  std::string_view sourceFile() const;
  /// As Class.getModifiers() has them.
  int modifiers() const;
};

/// Class::hash for a class of this name.
uint32_t classNameHash(std::string_view name);

}  // namespace siphon
