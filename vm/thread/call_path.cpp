#include "vm/thread/call_path.h"

#include <cstring>

namespace siphon::call_path {
namespace {

constexpr uint64_t kEmptyPath = 0x9E3779B97F4A7C15;
/// A stack trace has a limit, so without this one a path could cost far more than the trace that it saves.
constexpr size_t kMaxSteps = 1024;

struct Step {
  uint32_t place;
  /// For a tracking frame: how far its slot 0 lies beyond the return slot at which the walk began. Otherwise 0.
  uint32_t slot;
};

/// A path that is cut short equals no other.
uint64_t uniquePath() {
  constinit thread_local uint64_t last = kEmptyPath;
  last = extend(last, UINT32_MAX / 3);
  return last;
}

}  // namespace

bool isTracking(const PhysicalFrame& frame) { return std::memcmp(*frame.returnSlot(), &kMarker, sizeof kMarker) == 0; }

uint64_t find(FrameAnchor caller) {
  auto* const stack = reinterpret_cast<Value*>(caller.returnSlot);
  Step steps[kMaxSteps + 1];
  size_t count = 0;
  uint64_t path = 0;
  while (path == 0 && caller.returnSlot != nullptr && count < kMaxSteps) {
    const PhysicalFrame frame(caller);
    if (const InterpreterFrame* interpreted = frame.interpreted()) {
      steps[count++] = {static_cast<uint32_t>(interpreted->bci()), 0};
      steps[count++] = {compactAddress(interpreted->method.get()), 0};
    } else if (isTracking(frame)) {
      steps[count++] = {compactAddress(frame.pc()), static_cast<uint32_t>(frame.slots() - stack)};
      path = frame.slots()[0].bits;
    } else {
      steps[count++] = {compactAddress(frame.pc()), 0};
    }
    caller = frame.caller();
  }
  if (path == 0) path = caller.returnSlot == nullptr ? kEmptyPath : uniquePath();
  while (count > 0) {
    const Step& step = steps[--count];
    if (step.slot != 0) stack[step.slot].bits = path;
    path = extend(path, step.place);
  }
  return path;
}

}  // namespace siphon::call_path
