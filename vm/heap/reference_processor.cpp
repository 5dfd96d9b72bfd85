#include "vm/heap/reference_processor.h"

#include <utility>

#include "vm/heap/heap.h"
#include "vm/heap/idle_memory.h"
#include "vm/heap/object_scan.h"

namespace siphon {
namespace {

/// Changed by collections, and by the one thread that handles references.
constinit Ref pendingList;
constinit FutexWord announcements = 0;

/// SoftReference.clock; null before that class is in use.
int64_t* softClockField() {
  const Class* type = known(KnownClass::kSoftReference);
  if (type == nullptr || !type->isInitialized()) return nullptr;
  static const uint32_t offset = type->findField("clock", "J")->offset;
  return type->mirror()->addressAt<int64_t>(offset);
}

void addPending(Object* reference) {
  reference->setObject(offsets.Reference_discovered, pendingList.get());
  pendingList = Ref::to(reference);
}

void keepOnlyDead(std::vector<Object*>& references, WeakVisitor updateIfAlive) {
  std::erase_if(references, [&](const Object* reference) {
    barrier::slotWritten(referentSlot(reference));
    return updateIfAlive(referentSlot(reference));
  });
}

void clearDead(std::vector<Object*>& references, WeakVisitor updateIfAlive) {
  keepOnlyDead(references, updateIfAlive);
  for (Object* reference : references) {
    *referentSlot(reference) = {};
    addPending(reference);
  }
}

}  // namespace

ReferenceProcessor::ReferenceProcessor(int64_t softLifetimeMillis) : softLifetimeMillis_(softLifetimeMillis) {
  const int64_t* clock = softClockField();
  softClock_ = clock != nullptr ? *clock : 0;
}

bool ReferenceFinder::discover(Object* reference, ObjectKind kind) {
  if (!processor_.isDiscovering_) return false;
  switch (kind) {
    case ObjectKind::kSoftReference:
      if (processor_.softClock_ - reference->get<int64_t>(offsets.SoftReference_timestamp) <=
          processor_.softLifetimeMillis_) {
        return false;
      }
      found_.weak.push_back(reference);
      return true;
    case ObjectKind::kFinalReference:
      // It keeps its referent when it is found dead; a link in `next` says that this has happened.
      if (reference->getObject(offsets.Reference_next) != nullptr) return false;
      found_.final.push_back(reference);
      return true;
    default:
      (kind == ObjectKind::kWeakReference ? found_.weak : found_.phantom).push_back(reference);
      return true;
  }
}

ReferenceFinder::~ReferenceFinder() {
  const std::lock_guard lock(processor_.mutex_);
  for (auto list : {&DiscoveredReferences::weak, &DiscoveredReferences::final, &DiscoveredReferences::phantom}) {
    std::vector<Object*>& all = processor_.found_.*list;
    all.insert(all.end(), (found_.*list).begin(), (found_.*list).end());
  }
}

void ReferenceProcessor::process(WeakVisitor updateIfAlive, FunctionRef<void(std::span<Object* const>)> revive) {
  isDiscovering_ = false;
  clearDead(found_.weak, updateIfAlive);
  keepOnlyDead(found_.final, updateIfAlive);
  if (!found_.final.empty()) revive(found_.final);
  for (Object* reference : found_.final) {
    reference->setObject(offsets.Reference_next, reference);
    addPending(reference);
  }
  clearDead(found_.phantom, updateIfAlive);
}

void ReferenceProcessor::visitPendingList(RootVisitor visit) { visit(&pendingList); }

void ReferenceProcessor::advanceSoftClock(int64_t millis) {
  if (int64_t* clock = softClockField()) *clock = millis;
}

void ReferenceProcessor::announcePending() {
  if (!PendingReferences::any()) return;
  announcements++;
  futexWake(&announcements);
}

bool PendingReferences::any() { return !pendingList.isNull(); }

Object* PendingReferences::takeAll() { return std::exchange(pendingList, {}).get(); }

void PendingReferences::waitForAny(Thread& thread) {
  for (;;) {
    const Deadline deadline = releaseMemoryIfIdle(thread);
    if (any()) return;
    const uint32_t seen = announcements;
    StateScope blocked(thread, ThreadState::kBlocked);
    futexWait(announcements, seen, deadline);
  }
}

}  // namespace siphon
