#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "vm/code/code_cache.h"
#include "vm/code/safepoint_info.h"

namespace siphon {

/// The machine code of one compilation, with its tables.
///
/// Its frame is `frameSize` bytes of 8-byte slots below the return address. Slot 0 is kept free for the true return
/// address of a frame that awaits deoptimisation (see Stubs::deoptimizeOnReturn). Until then, code may keep its
/// call path there (see thread/call_path.h).
class CompiledMethod : public CodeBlob {
 public:
  static constexpr int kNotOsr = -1;

  enum class State : uint8_t {
    kActive,
    kRetired,  // No longer entered, but still right for the frames that run it.
    kInvalid,  // An assumption has failed: no frame may go on in it.
  };

  struct Parts {
    Method* method;
    int osrBci;
    int osrLockCount;
    uint32_t id;
    uint32_t frameSize;
    uint32_t stackNeeded;
    uint32_t codeSize;
    /// A SafepointInfo for each, in order.
    Bytes safepoints;
    size_t safepointDataSize;
    uint32_t objectCount;
    /// What it assumes; see CodeRegistry.
    std::span<const uintptr_t> dependencies;
  };

  /// The caller writes the code, the safepoints' data and the object slots. Null if the cache is full.
  static CompiledMethod* create(const Parts& parts);
  /// Null if `pc` is in no compiled method.
  static CompiledMethod* containing(const void* pc) {
    CodeBlob* blob = CodeCache::find(pc);
    return blob != nullptr && blob->kind == Kind::kCompiled ? static_cast<CompiledMethod*>(blob) : nullptr;
  }

  /// Also the entry point. An OSR entry is jumped to with the interpreter's frame gone and the return address on top of
  /// the stack. The first argument register points at its locals, one Value each, followed by its locked objects.
  uint8_t* code() const { return at<uint8_t>(kCodeOffset); }
  const SafepointInfo& safepointAt(const void* returnAddress) const;
  /// An instruction that faults on null stands for the check of that. Its trap has a safepoint this far into it.
  static constexpr int kNullTrapOffset = 1;
  /// Such an instruction reaches less far than this into its object.
  static constexpr int kNullPageSize = 4096;
  bool isNullCheck(const uint8_t* instruction) const { return findSafepoint(instruction + kNullTrapOffset) != nullptr; }
  uint8_t* safepointData() const { return at<uint8_t>(dataOffset_); }
  std::span<const uintptr_t> dependencies() const { return {at<uintptr_t>(dependenciesOffset_), dependencyCount_}; }

  /// Objects that it refers to, and the holders of the unloadable units whose metadata it refers to. Each is an
  /// immediate inside an instruction, or a slot after the code. They are roots while a frame runs the code, and in
  /// young collections. Otherwise they are weak, and the code is freed when one of them dies.
  uint32_t objectCount() const { return objectCount_; }
  Ref* objectSlot(uint32_t index) const { return reinterpret_cast<Ref*>(code() + at<uint32_t>(objectsOffset_)[index]); }
  void placeObjectSlot(uint32_t index, uint32_t codeOffset) { at<uint32_t>(objectsOffset_)[index] = codeOffset; }

  Method* method;
  int osrBci;
  /// The locks that it expects there.
  int osrLockCount;
  uint32_t id;
  uint32_t codeSize;
  uint32_t frameSize;
  /// The larger of its frame and the interpreter frames that can replace it.
  uint32_t stackNeeded;
  std::atomic<State> state;
  /// Set by the collector when it finds a frame of this code, and cleared by CodeRegistry.
  bool seenOnStack;
  /// Times that it has given up.
  std::atomic<uint32_t> trapCount;

 private:
  const SafepointInfo* findSafepoint(const void* returnAddress) const;

  static constexpr uint32_t kCodeOffset = 128;

  template <typename T>
  T* at(uint32_t offset) const {
    return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(this) + offset);
  }

  uint32_t safepointsOffset_;
  uint32_t safepointCount_;
  uint32_t dataOffset_;
  uint32_t objectsOffset_;
  uint32_t objectCount_;
  uint32_t dependenciesOffset_;
  uint32_t dependencyCount_;
};

}  // namespace siphon
