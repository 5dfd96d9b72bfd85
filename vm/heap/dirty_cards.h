#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "vm/heap/generations.h"

namespace siphon {

/// The words under adjacent dirty cards.
struct CardRun {
  uint32_t begin;
  uint32_t end;
};

/// Deals out the dirty cards of a space, up to the top that it has now, among the threads of a collection.
class DirtyCards {
 public:
  explicit DirtyCards(const Space& space);

  /// Replaces `runs` by the next few, and cleans their cards. Returns whether there may be more.
  bool takeSome(std::vector<CardRun>& runs);

 private:
  std::atomic<WordAddress> next_;
  /// Of the stripes.
  const WordAddress end_;
  const size_t stripeWords_;
  /// Objects are promoted to the cards next to these, and dirty them. So they are cleaned before that begins.
  std::vector<CardRun> atTop_;
};

}  // namespace siphon
