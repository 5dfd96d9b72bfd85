// Metaspace: one reserved region, dealt out in chunks to units, each of which fills its chunks front to back.
//
// One lock covers it all. No holder polls or blocks, so threads in any state may take it.
#include "vm/object/metadata_unit.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <mutex>
#include <unordered_set>
#include <utility>

#include "vm/base/assert.h"
#include "vm/object/chunk_pool.h"
#include "vm/object/class.h"

namespace siphon {
namespace {

constexpr size_t kReservedBytes = kModuleImageAddress - kMetaspacePlacement.preferred;
/// Booting the class library fills this much, which one huge page supplies in place of 500 page faults.
constexpr size_t kBytesUsedByAnyProgram = 2 * kMB;
constexpr size_t kSmallestChunk = 1 * kKB;
constexpr size_t kLargestChunk = 64 * kKB;
constexpr size_t kChunkAlignment = 256;
constexpr uint32_t kFewestRootsInBlock = 4;
constexpr uint32_t kMostRootsInBlock = 256;

struct Chunk {
  Compact<Chunk> next;
  uint32_t size;
};

/// Its slots follow it.
struct RootBlock {
  Compact<RootBlock> next;
  uint32_t count;
  uint32_t capacity;
  /// The slots before this one hold old objects, and so always will.
  uint32_t firstYoung;

  Ref* slots() { return reinterpret_cast<Ref*>(this + 1); }
};

/// Written under the lock, and read without it.
class Total {
 public:
  size_t get() const { return value_.load(std::memory_order_relaxed); }
  void add(size_t amount) { value_.store(get() + amount, std::memory_order_relaxed); }
  void subtract(size_t amount) { add(-amount); }

 private:
  std::atomic<size_t> value_ = 0;
};

struct Metaspace {
  explicit Metaspace(Region region) : pool(region) {}

  std::mutex mutex;
  ChunkPool pool;
  Total used, committed, classUsed, everCommitted;
  /// Newest first.
  std::atomic<MetadataUnit*> units = nullptr;
  std::unordered_set<RootBlock*> youngBlocks;
};

/// Never destroyed: daemon threads go on while the process exits.
Metaspace* metaspace = nullptr;

Chunk* takeChunk(size_t size) {
  uint8_t* memory = metaspace->pool.take(size);
  if (memory == nullptr) fatal("the {} MB reserved for class metadata are used up", kReservedBytes / kMB);
  metaspace->committed.add(size);
  metaspace->everCommitted.add(size);
  return new (memory) Chunk{nullptr, static_cast<uint32_t>(size)};
}

}  // namespace

struct MetadataUnit::Storage {
  void* allocate(size_t bytes);
  void* allocateInNewChunk(size_t bytes);
  Ref* addRoot(Ref value);

  uint8_t* top = nullptr;
  uint8_t* end = nullptr;
  size_t used = 0;
  size_t classUsed = 0;
  /// Metaspace::everCommitted when it took its last chunk.
  size_t lastGrowth = metaspace->everCommitted.get();
  Compact<Chunk> chunks;
  /// Newest first.
  Compact<RootBlock> roots;
  Compact<MetadataUnit> newer;
  Compact<MetadataUnit> older;
  std::atomic<Class*> classes = nullptr;
  std::unique_ptr<std::unordered_set<MetadataUnit*>> keptAlive;
};

void* MetadataUnit::Storage::allocate(size_t bytes) {
  bytes = alignUp(bytes, kObjectAlignment);
  used += bytes;
  metaspace->used.add(bytes);
  if (bytes > static_cast<size_t>(end - top)) return allocateInNewChunk(bytes);
  return std::exchange(top, top + bytes);
}

void* MetadataUnit::Storage::allocateInNewChunk(size_t bytes) {
  // A large request has a chunk of its own, so that little is lost at the end of the shared ones.
  const size_t usual = std::clamp(used / 4, kSmallestChunk, kLargestChunk);
  const size_t needed = sizeof(Chunk) + bytes;
  Chunk* chunk = takeChunk(alignUp(needed > usual / 2 ? needed : usual, kChunkAlignment));
  chunk->next = std::exchange(chunks, chunk);
  lastGrowth = metaspace->everCommitted.get();
  auto* start = reinterpret_cast<uint8_t*>(chunk);
  if (chunk->size - needed >= static_cast<size_t>(end - top)) {
    top = start + needed;
    end = start + chunk->size;
  }
  return chunk + 1;
}

Ref* MetadataUnit::Storage::addRoot(Ref value) {
  if (roots == nullptr || roots->count == roots->capacity) {
    const uint32_t capacity = roots == nullptr ? kFewestRootsInBlock : std::min(2 * roots->capacity, kMostRootsInBlock);
    roots = new (allocate(sizeof(RootBlock) + capacity * sizeof(Ref))) RootBlock{roots, 0, capacity, 0};
  }
  if (roots->firstYoung == roots->count) metaspace->youngBlocks.insert(roots);
  Ref* slot = roots->slots() + roots->count++;
  *slot = value;
  return slot;
}

MetadataUnit* MetadataUnit::create(ClassLoader* loader, bool permanent) {
  const std::lock_guard lock(metaspace->mutex);
  // The unit lives in its own first chunk.
  Chunk* chunk = takeChunk(kSmallestChunk);
  auto* storage = new (chunk + 1) Storage();
  storage->chunks = chunk;
  storage->top = reinterpret_cast<uint8_t*>(storage + 1);
  storage->end = reinterpret_cast<uint8_t*>(chunk) + chunk->size;

  auto* unit = new (storage->allocate(sizeof(MetadataUnit))) MetadataUnit();
  unit->loader_ = loader;
  unit->permanent_ = permanent;
  unit->storage_ = storage;
  storage->older = metaspace->units.load(std::memory_order_relaxed);
  if (storage->older != nullptr) storage->older->storage_->newer = unit;
  metaspace->units.store(unit, std::memory_order_release);
  return unit;
}

void MetadataUnit::destroy(MetadataUnit* unit) {
  const std::lock_guard lock(metaspace->mutex);
  Storage& storage = *unit->storage_;
  if (storage.older != nullptr) storage.older->storage_->newer = storage.newer;
  if (storage.newer != nullptr) {
    storage.newer->storage_->older = storage.older;
  } else {
    metaspace->units.store(storage.older, std::memory_order_release);
  }
  for (RootBlock* block = storage.roots; block != nullptr; block = block->next) metaspace->youngBlocks.erase(block);
  metaspace->used.subtract(storage.used);
  metaspace->classUsed.subtract(storage.classUsed);

  Chunk* next = storage.chunks;
  storage.~Storage();
  while (Chunk* chunk = next) {
    next = chunk->next;
    metaspace->committed.subtract(chunk->size);
    metaspace->pool.giveBack(reinterpret_cast<uint8_t*>(chunk), chunk->size);
  }
}

void MetadataUnit::forEach(FunctionRef<void(MetadataUnit&)> action) {
  MetadataUnit* next = metaspace->units.load(std::memory_order_acquire);
  while (MetadataUnit* unit = next) {
    next = unit->storage_->older;
    action(*unit);
  }
}

void* MetadataUnit::allocate(size_t bytes) {
  const std::lock_guard lock(metaspace->mutex);
  return storage_->allocate(bytes);
}

void* MetadataUnit::allocateClassSpace(size_t bytes) {
  const std::lock_guard lock(metaspace->mutex);
  storage_->classUsed += bytes;
  metaspace->classUsed.add(bytes);
  return storage_->allocate(bytes);
}

std::string_view MetadataUnit::copyText(std::string_view text) {
  auto* copy = static_cast<char*>(allocate(text.size() + 1));
  text.copy(copy, text.size());
  return {copy, text.size()};
}

Ref* MetadataUnit::addRoot(const Object* object) {
  const std::lock_guard lock(metaspace->mutex);
  return storage_->addRoot(Ref::to(object));
}

void MetadataUnit::keepAlive(MetadataUnit& other) {
  if (&other == this || other.permanent_) return;
  const std::lock_guard lock(metaspace->mutex);
  auto& kept = storage_->keptAlive;
  if (kept == nullptr) kept = std::make_unique<std::unordered_set<MetadataUnit*>>();
  if (kept->insert(&other).second) storage_->addRoot(*other.holder);
}

void MetadataUnit::visitRoots(RootVisitor visit) {
  for (RootBlock* block = storage_->roots; block != nullptr; block = block->next) {
    for (Ref& slot : std::span(block->slots(), block->count)) visit(&slot);
  }
}

void MetadataUnit::visitYoungRoots(FunctionRef<bool(Ref*)> visit) {
  auto& blocks = metaspace->youngBlocks;
  for (auto at = blocks.begin(); at != blocks.end();) {
    RootBlock& block = **at;
    uint32_t firstYoung = block.count;
    for (uint32_t i = block.firstYoung; i < block.count; i++) {
      if (visit(block.slots() + i)) firstYoung = std::min(firstYoung, i);
    }
    block.firstYoung = firstYoung;
    at = firstYoung == block.count ? blocks.erase(at) : std::next(at);
  }
}

void MetadataUnit::addClass(Class& type) {
  const std::lock_guard lock(metaspace->mutex);
  type.nextInUnit = storage_->classes.load(std::memory_order_relaxed);
  storage_->classes.store(&type, std::memory_order_release);
}

void MetadataUnit::forEachClass(FunctionRef<void(Class&)> action) const {
  for (Class* type = storage_->classes.load(std::memory_order_acquire); type != nullptr; type = type->nextInUnit) {
    action(*type);
  }
}

size_t MetadataUnit::usedBytes() const {
  const std::lock_guard lock(metaspace->mutex);
  return storage_->used;
}

size_t MetadataUnit::committedBytes() const {
  const std::lock_guard lock(metaspace->mutex);
  size_t bytes = 0;
  for (const Chunk* chunk = storage_->chunks; chunk != nullptr; chunk = chunk->next) bytes += chunk->size;
  return bytes;
}

size_t MetadataUnit::bytesSinceGrowth() const {
  const std::lock_guard lock(metaspace->mutex);
  return metaspace->everCommitted.get() - storage_->lastGrowth;
}

bool initializeMetaspace() {
  if (metaspace != nullptr) return true;
  const Region region = reserveRegion(kReservedBytes, kMetaspacePlacement);
  if (region.empty()) return false;
  useHugePages({region.begin, region.begin + kBytesUsedByAnyProgram});
  metaspace = new Metaspace(region);
  return true;
}

MetaspaceUsage metaspaceUsage() {
  if (metaspace == nullptr) return {};
  // The totals are read one by one while they change, and the beans refuse a usage above what is committed.
  const size_t used = metaspace->used.get();
  const size_t committed = std::max(metaspace->committed.get(), used);
  const size_t classUsed = std::min(metaspace->classUsed.get(), used);
  return {used, committed, metaspace->pool.capacity(), classUsed, std::min(alignUp(classUsed, kPageSize), committed)};
}

void trimMetaspace() {
  const std::lock_guard lock(metaspace->mutex);
  metaspace->pool.trim();
}

}  // namespace siphon
