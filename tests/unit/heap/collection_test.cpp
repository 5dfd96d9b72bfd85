// The collectors on a real heap of 4 MB, with hand-made classes and -XX:+VerifyHeap.
#include <gtest/gtest.h>

#include <random>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include "vm/base/flags.h"
#include "vm/heap/heap.h"
#include "vm/object/known.h"

namespace siphon {
namespace {

// Every object has a number at kNumber. An array has it in the padding after its length.
constexpr uint32_t kNumber = 12;
constexpr uint32_t kFirstSlot = Array::kDataOffset;
constexpr RefRun kTwoSlots[] = {{kFirstSlot, 2}};

struct NoUnloading : HeapClient {
  void unloadDeadUnits() override { ADD_FAILURE() << "a permanent unit died"; }
};

class Collection : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    if (thread != nullptr) return;
    flags.MaxHeapSize = 4 * kMB;
    flags.MaxTenuringThreshold = 2;
    flags.VerifyHeap = true;
    offsets.Reference_next = kFirstSlot;
    offsets.Reference_discovered = kFirstSlot + sizeof(Ref);
    offsets.Reference_referent = kFirstSlot + 2 * sizeof(Ref);
    static NoUnloading client;
    ASSERT_TRUE(initializeMetaspace());
    ASSERT_EQ(Heap::initialize(client), "");
    unit = MetadataUnit::create(nullptr, true);
    thread = &Thread::attach();
  }

  void SetUp() override {
    PendingReferences::takeAll();
    collectFully();
  }

  static Class& makeClass(ObjectKind kind) {
    Class& type = *unit->make<Class>();
    type.unit = unit;
    type.objectKind = kind;
    type.elementShift = 2;
    if (!type.isArray()) {
      type.instanceSize = 32;
      type.refRuns = kTwoSlots;
    }
    return type;
  }

  static int slotCount(const Object* object) {
    return object->type()->isArray() ? static_cast<const Array*>(object)->length() : 2;
  }

  Object* newNode() { return Heap::allocate(*thread, nodeClass_, nodeClass_.instanceSize); }

  Object* newArray(int32_t length) {
    Object* array = Heap::allocate(*thread, arrayClass_, Array::sizeFor(length, 2));
    if (array != nullptr) array->set(Array::kLengthOffset, length);
    return array;
  }

  static Handle<> newReference(ObjectKind kind, Handle<> referent) {
    Class& type = makeClass(kind);
    Handle<> reference = thread->handle(Heap::allocate(*thread, type, type.instanceSize));
    reference->setObject(offsets.Reference_referent, referent.get());
    return reference;
  }

  static Object* referentOf(Handle<> reference) { return reference->getObject(offsets.Reference_referent); }
  static void collectFully() { Heap::collectFully(*thread, GcCause::kDiagnosticCommand, true); }

  void collectYoung() {
    for (uint64_t before = takeHeapSnapshot().youngCollections.count;
         takeHeapSnapshot().youngCollections.count == before;) {
      newArray(1000);
    }
  }

  static inline MetadataUnit* unit = nullptr;
  static inline Thread* thread = nullptr;
  HandleScope scope_{*thread};
  Class& nodeClass_ = makeClass(ObjectKind::kInstance);
  Class& arrayClass_ = makeClass(ObjectKind::kObjectArray);
};

/// What each slot of each object should hold, by number; 0 is null.
class RandomGraph : public Collection, public testing::WithParamInterface<int> {
 protected:
  static int numberOf(const Object* object) { return object != nullptr ? object->get<int32_t>(kNumber) : 0; }

  Ref*& anyRoot() { return roots_[random_() % roots_.size()]; }

  void link(Object* from, const Object* to) {
    if (from == nullptr || slotCount(from) == 0) return;
    const size_t slot = random_() % slotCount(from);
    from->setObject(kFirstSlot + slot * sizeof(Ref), to);
    edges_[numberOf(from)][slot] = numberOf(to);
  }

  /// Returns false if the heap is full.
  bool addObject(int longestArray) {
    Object* object = random_() % 4 != 0 ? newNode() : newArray(static_cast<int32_t>(random_() % longestArray));
    if (object == nullptr) return false;
    object->set(kNumber, static_cast<int32_t>(edges_.size()));
    edges_.emplace_back();
    Ref* root = anyRoot();
    link(object, root->get());
    link(anyRoot()->get(), object);
    if (random_() % 2 == 0) *root = Ref::to(object);
    return true;
  }

  void expectGraphIsIntact() {
    std::vector<const Object*> seen(edges_.size());
    std::vector<const Object*> pending;
    for (const Ref* root : roots_) pending.push_back(root->get());
    while (!pending.empty()) {
      const Object* object = pending.back();
      pending.pop_back();
      if (object == nullptr || seen[numberOf(object)] == object) continue;
      ASSERT_EQ(std::exchange(seen[numberOf(object)], object), nullptr) << "copied twice";
      for (auto [slot, number] : edges_[numberOf(object)]) {
        pending.push_back(object->getObject(kFirstSlot + slot * sizeof(Ref)));
        ASSERT_EQ(numberOf(pending.back()), number);
      }
    }
  }

  void SetUp() override {
    flags.ParallelGCThreads = GetParam();
    flags.StressGCThreads = true;
    Collection::SetUp();
    for (Ref*& root : roots_) root = thread->handles.push(nullptr);
  }

  std::mt19937 random_{7};
  std::vector<Ref*> roots_{500};
  std::vector<std::unordered_map<size_t, int>> edges_{1};
};

INSTANTIATE_TEST_SUITE_P(Threads, RandomGraph, testing::Values(1, 2, 9));

TEST_P(RandomGraph, SurvivesCollectionsOfEveryKindUpToExhaustion) {
  const HeapSnapshot before = takeHeapSnapshot();
  for (const int longestArray : {300, 5000, 200'000, 1000}) {
    int added = 0;
    while (addObject(longestArray)) {
      if (++added % 30'000 == 0) expectGraphIsIntact();
    }
    expectGraphIsIntact();
    EXPECT_GT(takeHeapSnapshot().used() + 4 * longestArray, 3 * kMB);
    for (Ref* root : roots_) *root = {};
  }
  EXPECT_GT(takeHeapSnapshot().youngCollections.count, before.youngCollections.count + 4);
}

TEST_P(RandomGraph, SurvivesFailedPromotions) {
  auto failures = [] { return takeHeapSnapshot().fullCollectionsBy[static_cast<int>(FullReason::kPromotionFailure)]; };
  const uint64_t before = failures();
  // After many small promotions, a young collection is risked though old is nearly full.
  for (int i = 0; i < 60; i++) {
    *roots_[i] = Ref::to(newArray(0));
    collectYoung();
  }
  for (Ref* root : roots_) *root = {};
  const Handle<> ballast = thread->handle(newArray(660'000));
  ASSERT_FALSE(ballast.isNull());
  while (failures() == before) ASSERT_TRUE(addObject(20));
  expectGraphIsIntact();
}

TEST_F(Collection, AnObjectIsPromotedAtTheThreshold) {
  const Handle<> node = thread->handle(newNode());
  const uint64_t byAge = takeHeapSnapshot().promotedBytes[static_cast<int>(PromotionRule::kAge)];
  collectYoung();
  collectYoung();
  EXPECT_TRUE(Heap::isYoung(node.get()));
  collectYoung();
  EXPECT_FALSE(Heap::isYoung(node.get()));
  EXPECT_EQ(takeHeapSnapshot().promotedBytes[static_cast<int>(PromotionRule::kAge)], byAge + 32);
}

TEST_F(Collection, ADensePrefixStaysAndKeepsItsReferencesRight) {
  Ref* doomed = thread->handles.push(newArray(500));
  collectFully();
  const Handle<> anchor = thread->handle(newArray(100'000));
  collectFully();
  const Object* place = anchor.get();
  *doomed = {};
  Object* node = newNode();
  node->set(kNumber, 42);
  anchor->setObject(kFirstSlot, node);

  Heap::collectFully(*thread, GcCause::kSystemGc);
  EXPECT_EQ(anchor.get(), place);
  EXPECT_EQ(anchor->getObject(kFirstSlot)->get<int32_t>(kNumber), 42);
  collectFully();
  EXPECT_LT(anchor.get(), place);
}

TEST_F(Collection, WeakReferencesGoBeforeFinalizationAndPhantomOnesAfter) {
  const Handle<> object = thread->handle(newNode());
  const Handle<> weak = newReference(ObjectKind::kWeakReference, object);
  const Handle<> final = newReference(ObjectKind::kFinalReference, object);
  const Handle<> phantom = newReference(ObjectKind::kPhantomReference, object);
  Ref* global = GlobalHandles::addWeak(object.get());
  *object.slot() = {};

  collectYoung();
  EXPECT_EQ(referentOf(weak), nullptr);
  ASSERT_NE(referentOf(final), nullptr);
  EXPECT_EQ(referentOf(phantom), referentOf(final));
  EXPECT_EQ(global->get(), referentOf(final));
  const Object* pending = PendingReferences::takeAll();
  EXPECT_EQ(pending, final.get());
  EXPECT_EQ(pending->getObject(offsets.Reference_discovered), weak.get());

  final->setObject(offsets.Reference_referent, nullptr);
  collectFully();
  EXPECT_EQ(PendingReferences::takeAll(), phantom.get());
  EXPECT_TRUE(global->isNull());
}

TEST_F(Collection, NothingMovesDuringACriticalSection) {
  const Handle<> node = thread->handle(newNode());
  const Object* place = node.get();
  Heap::enterCritical(*thread);
  std::thread collector([] {
    Thread& self = Thread::attach();
    Heap::collectFully(self, GcCause::kSystemGc);
    self.detach();
  });
  {
    const StateScope native(*thread, ThreadState::kInNative);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_EQ(node.get(), place);
  Heap::exitCritical(*thread);
  {
    const StateScope blocked(*thread, ThreadState::kBlocked);
    collector.join();
  }
  EXPECT_FALSE(Heap::isYoung(node.get()));
}

}  // namespace
}  // namespace siphon
