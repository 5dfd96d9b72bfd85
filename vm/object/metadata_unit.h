#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <string_view>

#include "vm/base/address_space.h"
#include "vm/object/ref.h"

namespace siphon {

struct Class;
class ClassLoader;

/// Metadata that is unloaded together: that of one class loader, or of one hidden class that is not tied to its loader.
///
/// A full collection marks a unit when it marks an instance of one of its classes, one of their mirrors, or its
/// loader object, or finds one of its methods on a stack. Marking a unit marks its roots. An unmarked unit is dead.
class MetadataUnit {
 public:
  /// A permanent unit (boot, platform and application loader) is always marked.
  static MetadataUnit* create(ClassLoader* loader, bool permanent);
  /// Frees the unit's memory whole. At a safepoint, after everything has let go of it.
  static void destroy(MetadataUnit* unit);
  /// For a running thread. At a safepoint, the callback may destroy the unit that it is given.
  static void forEach(FunctionRef<void(MetadataUnit&)> action);

  /// Zeroed, 8-aligned memory below 4 GB. Safe for any thread; never collects, never fails. Limits on Metaspace are
  /// enforced when a class is defined.
  void* allocate(size_t bytes);
  /// The same, but counted as class space.
  void* allocateClassSpace(size_t bytes);
  /// A copy with a NUL after it.
  std::string_view copyText(std::string_view text);
  template <typename T>
  T* make() {
    return new (allocate(sizeof(T))) T();
  }
  /// For types whose zero bytes are a value.
  template <typename T>
  std::span<T> makeArray(size_t count) {
    return {static_cast<T*>(allocate(count * sizeof(T))), count};
  }

  /// A slot below 4 GB that keeps `object` alive as long as this unit lives. It is never written again.
  Ref* addRoot(const Object* object);
  /// Makes `other` live as long as this unit does.
  void keepAlive(MetadataUnit& other);
  void visitRoots(RootVisitor visit);
  /// For young collections: visits only the roots of all units that may be young. `visit` returns whether the
  /// root is still young afterwards.
  static void visitYoungRoots(FunctionRef<bool(Ref*)> visit);

  void addClass(Class& type);
  /// Includes array classes. Safe while other threads add classes.
  void forEachClass(FunctionRef<void(Class&)> action) const;

  ClassLoader* loader() const { return loader_; }
  /// For a loader that lives in its own unit, and so comes after it.
  void setLoader(ClassLoader& loader) { loader_ = &loader; }
  bool isPermanent() const { return permanent_; }
  /// From marking until the end of that collection.
  bool isDead() const { return !marked && !permanent_ && holder != nullptr; }
  size_t usedBytes() const;
  size_t committedBytes() const;
  /// How much other units have grown since this one last did.
  size_t bytesSinceGrowth() const;

  /// One of the roots: the loader object, or the hidden class's mirror. Whoever keeps it alive keeps the unit alive.
  /// Null for the boot loader. A unit that is still being set up, and has no holder yet, counts as marked.
  Ref* holder = nullptr;
  /// The collector's. Valid from marking until the end of that collection.
  bool marked = false;

 private:
  struct Storage;

  ClassLoader* loader_ = nullptr;
  bool permanent_ = false;
  Storage* storage_ = nullptr;
};

/// Totals over all units, readable at any time.
struct MetaspaceUsage {
  size_t used;
  size_t committed;
  size_t reserved;
  size_t classUsed;  // The part that is Class structures and their tables.
  size_t classCommitted;
};

bool initializeMetaspace();
MetaspaceUsage metaspaceUsage();
/// Gives the memory of destroyed units back to the system.
void trimMetaspace();

}  // namespace siphon
