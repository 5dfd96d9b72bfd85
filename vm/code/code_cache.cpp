#include "vm/code/code_cache.h"

#include <fmt/core.h>
#include <unistd.h>

#include <fcntl.h>
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <set>

#include "vm/base/flags.h"

namespace siphon {
namespace {

/// Blocks are whole granules, and a table maps each granule to its block.
constexpr size_t kGranule = 2 * CodeCache::kAlignment;

/// Freed blocks, merged with their neighbours and handed out by best fit.
class FreeBlocks {
 public:
  uint8_t* take(size_t size) {
    auto fit = bySize_.lower_bound({size, nullptr});
    if (fit == bySize_.end()) return nullptr;
    auto [available, start] = *fit;
    remove(start, available);
    if (available > size) insert(start + size, available - size);
    return start;
  }

  void add(uint8_t* start, size_t size) {
    if (auto after = byAddress_.find(start + size); after != byAddress_.end()) {
      size += after->second;
      remove(after->first, after->second);
    }
    if (auto before = byAddress_.lower_bound(start); before != byAddress_.begin()) {
      if (--before; before->first + before->second == start) {
        start = before->first;
        size += before->second;
        remove(before->first, before->second);
      }
    }
    insert(start, size);
  }

 private:
  void insert(uint8_t* start, size_t size) {
    byAddress_.emplace(start, size);
    bySize_.emplace(size, start);
  }
  void remove(uint8_t* start, size_t size) {
    byAddress_.erase(start);
    bySize_.erase({size, start});
  }

  std::map<uint8_t*, size_t> byAddress_;
  std::set<std::pair<size_t, uint8_t*>> bySize_;
};

Region region;
Compact<CodeBlob>* blobOfGranule = nullptr;
std::mutex allocationMutex;
uint8_t* untouched = nullptr;
std::atomic<size_t> used;

FreeBlocks& freeBlocks() {
  static auto* blocks = new FreeBlocks;  // Never destroyed: threads compile while the process exits.
  return *blocks;
}

void mapGranules(const uint8_t* start, size_t size, CodeBlob* blob) {
  std::fill_n(blobOfGranule + (start - region.begin) / kGranule, size / kGranule, blob);
}

}  // namespace

bool CodeCache::initialize() {
  region = reserveRegion(alignUp(flags.ReservedCodeCacheSize, kPageSize), kCodePlacement, Access::kReadWriteExecute);
  if (region.empty()) return false;
  untouched = region.begin;
  Region table = reserveRegion(region.size() / kGranule * sizeof(Compact<CodeBlob>));
  blobOfGranule = reinterpret_cast<Compact<CodeBlob>*>(table.begin);
  return !table.empty();
}

CodeBlob* CodeCache::allocate(CodeBlob::Kind kind, size_t size) {
  size = alignUp(size, kGranule);
  std::lock_guard lock(allocationMutex);
  uint8_t* start = freeBlocks().take(size);
  if (start != nullptr) {
    std::memset(start, 0, size);
  } else if (size <= static_cast<size_t>(region.end - untouched)) {
    start = untouched;
    untouched += size;
  } else {
    return nullptr;
  }
  auto* blob = new (start) CodeBlob{kind, static_cast<uint32_t>(size)};
  mapGranules(start, size, blob);
  used += size;
  return blob;
}

void CodeCache::free(CodeBlob* blob) {
  std::lock_guard lock(allocationMutex);
  auto* start = reinterpret_cast<uint8_t*>(blob);
  mapGranules(start, blob->size, nullptr);
  used -= blob->size;
  freeBlocks().add(start, blob->size);
}

CodeBlob* CodeCache::find(const void* pc) {
  if (!region.contains(pc)) return nullptr;
  return blobOfGranule[(static_cast<const uint8_t*>(pc) - region.begin) / kGranule];
}

size_t CodeCache::usedBytes() { return used; }

size_t CodeCache::capacity() { return region.size(); }

void CodeCache::describe(const void* start, size_t size, std::string_view name) {
  if (!flags.WritePerfMap) return;
  // /tmp is shared, so a file or link that someone has put there is never written through.
  static const int file = [] {
    std::string path = fmt::format("/tmp/perf-{}.map", getpid());
    unlink(path.c_str());
    return open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);
  }();
  std::string line = fmt::format("{:x} {:x} {}", reinterpret_cast<uintptr_t>(start), size, name);
  std::replace(line.begin(), line.end(), '\n', ' ');
  dprintf(file, "%s\n", line.c_str());
}

}  // namespace siphon
