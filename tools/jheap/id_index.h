#pragma once

#include <bit>

#include "formats/hprof/reader.h"
#include "tools/jheap/graph.h"

namespace siphon::tools {

/// Finds a node by its id. Ids are addresses, so they lie close together: a hash table has a bitmap for each block of
/// 64 possible ids, and an id's rank in its block leads to the node. That takes about 6 bytes an object.
class IdIndex {
 public:
  /// Of equal ids the first counts, and 0 is null.
  explicit IdIndex(const Column<hprof::WideId>& ids);

  Node find(hprof::WideId id) const { return nodeAt(rankOf(id)); }
  /// Replaces each id by its node, in stages, so that their cache misses overlap.
  void findAll(std::span<hprof::WideId> ids) const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Block {
    uint64_t key;
    uint64_t present;
    uint32_t firstRank;
    uint32_t next;  ///< In its bucket.
  };

  uint64_t keyOf(hprof::WideId id) const { return id >> alignmentBits_ >> 6; }
  uint64_t bitOf(hprof::WideId id) const { return uint64_t{1} << (id >> alignmentBits_ & 63); }
  /// Neighbours get neighbouring buckets, which are then in the cache.
  size_t bucketOf(uint64_t key) const {
    return (key + ((key >> 7) * 0x9E3779B97F4A7C15 >> 32)) & (buckets_.size() - 1);
  }
  Node nodeAt(uint32_t rank) const { return rank == kNone ? kNoNode : nodes_[rank]; }

  uint32_t blockWith(uint64_t key) const {
    uint32_t at = buckets_[bucketOf(key)];
    while (at != kNone && blocks_[at].key != key) at = blocks_[at].next;
    return at;
  }

  uint32_t rankOf(hprof::WideId id) const {
    if (id == 0 || std::countr_zero(id) < alignmentBits_) return kNone;
    const uint32_t at = blockWith(keyOf(id));
    if (at == kNone || (blocks_[at].present & bitOf(id)) == 0) return kNone;
    return blocks_[at].firstRank + std::popcount(blocks_[at].present & (bitOf(id) - 1));
  }

  void add(uint64_t key, uint64_t present);

  int alignmentBits_;
  Column<uint32_t> buckets_{kNone};
  Column<Block> blocks_;
  Column<Node> nodes_;  ///< By rank.
};

}  // namespace siphon::tools
