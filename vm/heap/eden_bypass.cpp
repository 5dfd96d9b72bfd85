#include "vm/heap/eden_bypass.h"

#include <cstring>

#include "vm/heap/generations.h"
#include "vm/heap/heap.h"
#include "vm/heap/heap_history.h"
#include "vm/heap/object_scan.h"
#include "vm/thread/safepoint.h"

namespace siphon {

void EdenBypass::start(size_t bytes) {
  const Space& old = generations.old;
  if (bytes != 0 && generations.youngUsed() == 0) end_ = std::min(old.top() + toWords(bytes), old.end());
}

bool EdenBypass::stop() {
  if (!isOn()) return false;
  end_ = 0;
  forEachThread([](Thread& thread) { Heap::retireBuffer(thread); });
  uint8_t* first = barrier::cardOf(objectAt(generations.old.begin()));
  std::memset(first, barrier::kCleanCard, barrier::cardOf(objectAt(generations.old.top())) + 1 - first);
  return true;
}

void EdenBypass::adopt(const AllocationBuffer& buffer) {
  const ObjectStarts starts = generations.objectStarts;
  starts.addHole(buffer.top, buffer.end);
  forEachObjectIn(buffer.begin, buffer.top, [&](const Object* object, const Class& type) {
    starts.addObject(addressOf(object), addressOf(object) + objectWords(object, type));
  });
  history::countPromoted(PromotionRule::kPretenured, toBytes(buffer.top - buffer.begin));
}

}  // namespace siphon
