#include "vm/thread/call_path.h"

#include "vm/base/checksum.h"
#include "vm/thread/physical_frame.h"

namespace siphon {
namespace {

/// A stack trace has a limit, so without this one a path could cost far more than the trace that it saves.
constexpr size_t kMaxWords = 1024;

}  // namespace

void CallPath::record(FrameAnchor anchor) {
  auto add = [this](const void* address) {
    const auto* word = static_cast<const uint64_t*>(address);
    words.emplace_back(word, *word);
  };
  start = anchor.returnSlot;
  words.clear();
  while (anchor.returnSlot != nullptr && words.size() < kMaxWords) {
    const PhysicalFrame frame(anchor);
    add(frame.returnSlot());
    if (const InterpreterFrame* interpreted = frame.interpreted()) {
      static_assert(offsetof(InterpreterFrame, pc) < offsetof(InterpreterFrame, method) + sizeof(uint64_t));
      add(&interpreted->method);
      add(&interpreted->size);
    } else if (frame.isEntry() || frame.awaitsDeoptimization()) {
      add(frame.slots());
    }
    anchor = frame.caller();
  }
  begin = words.data();
  end = begin + words.size();

  // A path that is cut short equals no other.
  thread_local uint64_t pathsCutShort = 0;
  const bool isWhole = anchor.returnSlot == nullptr;
  if (!isWhole) start = nullptr;
  const Bytes bytes(reinterpret_cast<const uint8_t*>(begin), reinterpret_cast<const uint8_t*>(end));
  fingerprint = checksum(bytes, isWhole ? 0 : ++pathsCutShort) | 1;
}

}  // namespace siphon
