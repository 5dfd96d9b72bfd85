#pragma once

#include <cstdint>
#include <vector>

#include "vm/heap/generations.h"

namespace siphon {

/// The words under adjacent dirty cards.
struct CardRun {
  static constexpr size_t kMaxWords = 64 * kCardWords;

  uint32_t begin;
  uint32_t end;
};

/// Cleans the cards of a space up to its top, and returns those that were dirty, in the order of their addresses.
std::vector<CardRun> takeDirtyCards(const Space& space);

}  // namespace siphon
