#include "tools/jheap/id_index.h"

#include <functional>
#include <numeric>
#include <utility>

namespace siphon::tools {

using hprof::WideId;

IdIndex::IdIndex(const Column<WideId>& ids)
    : alignmentBits_(std::countr_zero(std::reduce(ids.begin(), ids.end(), WideId{1} << 63, std::bit_or()))) {
  blocks_.reserve(ids.size());
  for (auto id = ids.begin(); id != ids.end();) {
    const uint64_t key = keyOf(*id);
    uint64_t present = 0;
    for (; id != ids.end() && keyOf(*id) == key; ++id) present |= bitOf(*id);
    add(key, present);
  }
  uint32_t count = 0;
  for (Block& block : blocks_) block.firstRank = std::exchange(count, count + std::popcount(block.present));
  nodes_.resize(count);
  for (Node node = ids.size(); node-- > 0;) {
    if (ids[node] != 0) nodes_[rankOf(ids[node])] = node;
  }
}

void IdIndex::add(uint64_t key, uint64_t present) {
  if (const uint32_t at = blockWith(key); at != kNone) {
    blocks_[at].present |= present;
    return;
  }
  blocks_.push_back({key, present, 0, kNone});
  const bool isFull = blocks_.size() > buckets_.size();
  if (isFull) buckets_.assign(4 * buckets_.size(), kNone);
  for (uint32_t at = isFull ? 0 : blocks_.size() - 1; at < blocks_.size(); at++) {
    blocks_[at].next = std::exchange(buckets_[bucketOf(blocks_[at].key)], at);
  }
}

void IdIndex::findAll(std::span<WideId> ids) const {
  for (const WideId id : ids) prefetch(blocks_, buckets_[bucketOf(keyOf(id))]);
  for (WideId& id : ids) prefetch(nodes_, id = rankOf(id));
  for (WideId& rank : ids) rank = nodeAt(rank);
}

}  // namespace siphon::tools
