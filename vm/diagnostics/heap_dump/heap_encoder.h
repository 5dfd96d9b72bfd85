#pragma once

#include <string>
#include <vector>

#include "formats/hprof/object_writer.h"
#include "formats/hprof/preamble.h"
#include "vm/diagnostics/heap_walk.h"
#include "vm/thread/thread.h"

namespace siphon {

/// Turns the heap into HPROF. An object's id is its Ref, and that of a class is its mirror's.
class HeapEncoder {
 public:
  /// At a safepoint. Records the classes, threads and roots.
  HeapEncoder();
  /// At the same safepoint. Takes no lock of the VM and needs no other thread, so a forked process may call it.
  void write(const hprof::ObjectWriter::Sink& sink);

 private:
  struct Slot {
    uint32_t offset;
    uint32_t size;
  };

  struct ClassEntry {
    hprof::Id id = 0;
    /// 0 for a class that the dump does not describe.
    uint32_t serial = 0;
    uint32_t instanceBytes = 0;
    /// Of an instance, in the order of the dump. Filled when the first is met.
    std::vector<Slot> slots;
  };

  void addUnit(MetadataUnit& unit);
  void addClass(const Class& type, hprof::Id unitRoots);
  void addThread(Thread& thread);
  void addFrameRoots(Thread& thread, uint32_t serial);
  void writeObject(hprof::ObjectWriter& writer, const Object* object, const Class& type);

  hprof::Preamble preamble_;
  ClassTable<ClassEntry> classes_;
  /// For each metadata unit, the objects that it keeps alive.
  std::vector<std::vector<Ref>> unitRoots_;
};

}  // namespace siphon
