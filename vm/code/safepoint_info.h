#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "vm/base/number_stream.h"
#include "vm/code/relocation.h"
#include "vm/object/profile.h"

// What a compiled frame holds at each place where it can be seen: the return address of a call or of a stub.
namespace siphon {

/// Where a compiled frame keeps a value that the interpreter would have in a slot.
struct ValueLocation {
  enum class Kind : uint8_t {
    kDead,           // Reads as zero.
    kRegister,       // SavedRegisters::gprs[payload]
    kFloatRegister,  // SavedRegisters::floats[payload]
    kStack,          // The 8-byte slot number `payload`, counted from the frame's stack pointer.
    kConstant,       // `payload` is the Value.
    kObject,         // CompiledMethod::objectSlot(payload)
    kVirtual,        // FrameState::objects[payload], which was never allocated.
  };
  /// For k32 and kReference only the low half of a register or slot counts.
  enum class Width : uint8_t { k32, k64, kReference };

  Kind kind = Kind::kDead;
  Width width = Width::k32;
  int64_t payload = 0;
  /// For an integer: the value is that much more than what is there.
  int32_t addend = 0;
};

/// One Java method's part of a compiled frame.
struct Scope {
  Method* method = nullptr;
  int bci = 0;
  /// One for each slot; the second slot of a long or double is dead.
  std::vector<ValueLocation> locals;
  std::vector<ValueLocation> stack;
  /// The objects that it has locked, outermost first; a synchronized method's own is the first.
  std::vector<ValueLocation> locks;
  /// A bit for each of those that the code has not taken, since the frame holds it already.
  uint32_t skippedLocks = 0;

  /// 0 for a lock that is too deep to be skipped.
  static uint32_t bitOf(size_t lock) { return lock < 32 ? 1U << lock : 0; }
  bool hasTaken(size_t lock) const {
    return locks[lock].kind != ValueLocation::Kind::kVirtual && (skippedLocks & bitOf(lock)) == 0;
  }
};

/// An allocation that the compiler removed. Deoptimisation makes it, and locks it once for each mention in `locks`.
struct VirtualObject {
  static constexpr int firstCachedBox(std::string_view className) {
    return className == "java/lang/Character" ? 0 : -128;
  }
  /// A store here names an object, or null, that stands for this one; unless it names the mirror of `type`.
  static constexpr uint32_t kOriginalOffset = 0;
  struct Store {
    uint32_t offset;
    BasicType type;
    ValueLocation value;
  };

  Class* type = nullptr;
  int32_t length = 0;  // For an array.
  std::vector<Store> stores;
  /// For a box from valueOf(): the array of shared boxes, which starts at firstCachedBox().
  ValueLocation boxCache = {};
};

/// Every scope but the innermost is in the middle of the invoke at its bci, with the arguments gone from its stack.
struct FrameState {
  /// Outermost first.
  std::vector<Scope> scopes;
  std::vector<VirtualObject> objects;
};

/// How the interpreter takes over the innermost scope. With an exception pending, it throws that at the bci.
enum class Resume : uint8_t {
  kReexecute,  // Runs the instruction at the bci.
  kAfterCall,  // Is in the middle of that invoke, like the other scopes; the result is in the result register.
};

/// A method and bci of a compiled frame, without its values: all that a stack trace needs.
class InlineFrame {
 public:
  InlineFrame(const uint8_t* data, uint32_t offset) : data_(data) { read(offset); }

  Method* method() const { return method_; }
  int bci() const { return bci_; }
  /// False if this is the compiled method itself.
  bool moveToCaller() {
    if (callerOffset_ == 0) return false;
    read(callerOffset_);
    return true;
  }
  /// The methods that it is inlined in.
  int callerCount() const {
    int count = 0;
    for (InlineFrame scope = *this; scope.moveToCaller();) count++;
    return count;
  }

 private:
  void read(uint32_t offset) {
    NumberReader in(data_ + offset);
    callerOffset_ = in.number();
    method_ = in.whole<Compact<Method>>();
    bci_ = in.number<int>();
  }

  const uint8_t* data_;
  Method* method_;
  int bci_;
  uint32_t callerOffset_;
};

struct SafepointInfo {
  /// Of the return address, from the start of the code.
  uint32_t pcOffset;
  /// Where the code goes on, with the stack pointer as at the call, if the call throws. 0 if it has no such place.
  /// The exception stays pending, and that code takes it.
  uint32_t landingOffset;
  uint32_t rootsOffset;
  uint32_t stateOffset;
  /// Bit n: register n holds a reference. Only at calls of stubs that save the registers.
  uint16_t referenceRegisters;
  Resume resume;
  /// With no landing place: some scope has a handler for this bci or holds a lock, so an exception deoptimises the
  /// frame. Otherwise the frame is simply dropped.
  bool catchesInInterpreter;
  /// For a call of Stubs::deoptimize.
  TrapReason trapReason;

  bool operator==(const SafepointInfo&) const = default;
};

/// Builds the tables of one compiled method. Equal records are stored once, and have the same offset.
class SafepointWriter {
 public:
  /// For SafepointInfo::rootsOffset.
  uint32_t addRoots(std::span<const uint32_t> referenceSlots);
  /// The offset of the innermost scope, which also has the state's virtual objects, is SafepointInfo::stateOffset.
  /// `caller` is the offset of the scope around this one, or 0.
  uint32_t addScope(uint32_t caller, const Scope& scope, std::span<const VirtualObject> objects = {});
  /// In order of pcOffset.
  void add(const SafepointInfo& info) { infos_.push_back(info); }

  Bytes infos() const {
    return {reinterpret_cast<const uint8_t*>(infos_.data()), infos_.size() * sizeof(SafepointInfo)};
  }
  Bytes data() const { return out_.bytes; }
  /// Where data() has addresses.
  std::span<const Relocation> relocations() const { return relocations_; }

 private:
  struct Record {
    uint32_t offset;
    uint32_t size;
  };

  void address(const void* metadata);
  void value(const ValueLocation& location);
  void values(std::span<const ValueLocation> locations);
  uint32_t share(size_t start);

  std::vector<SafepointInfo> infos_;
  NumberWriter out_{{0}};  // Offset 0 means none, and reads as no roots.
  std::vector<Relocation> relocations_;
  /// By hash. A collision only loses the chance to share.
  std::vector<Record> recent_ = std::vector<Record>(512);
};

FrameState decodeFrameState(const uint8_t* data, const SafepointInfo& info);
inline InlineFrame innermostFrame(const uint8_t* data, const SafepointInfo& info) { return {data, info.stateOffset}; }
void forEachReferenceSlot(const uint8_t* data, const SafepointInfo& info, FunctionRef<void(uint32_t slot)> action);

}  // namespace siphon
