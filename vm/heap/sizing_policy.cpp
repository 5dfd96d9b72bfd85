#include "vm/heap/sizing_policy.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/base/clock.h"

namespace siphon {
namespace {

constexpr size_t kHeapAlignment = 2 * kMB;
/// What 32-bit references reach, less the addresses that metadata and code have.
constexpr size_t kLargestHeap = 26 * kGB;
constexpr size_t kSmallestYoung = 3 * kSpaceAlignment;
/// HotSpot's line between machines that give the heap MinRAMPercentage and those that give it MaxRAMPercentage.
constexpr size_t kSmallMachineHeap = 125 * kMB;

// Where the generations start unless the floor is higher: an eden of 8 MB, and the default ratios.
constexpr size_t kStartingYoung = 10 * kMB;
constexpr size_t kStartingOld = 20 * kMB;
/// An eden of 32 MB. Young passes it, and the live data, only at kPressingShare.
constexpr size_t kComfortableYoung = 40 * kMB;

/// Whatever is allocated in old while eden is bypassed stays until a full collection, so a stretch is at most this, and
/// a quarter of the heap's use.
constexpr size_t kLongestBypass = 128 * kMB;

/// Trying a larger eden meanwhile copies all of it, so it waits until this much has been allocated.
constexpr size_t kBytesBetweenTrials = 512 * kMB;
/// What old may keep free, within MaxHeapFreeRatio, to make pressing full collections rarer.
constexpr size_t kCheapRoom = 192 * kMB;

// Shares of the time that collections take.
constexpr double kIdleShare = 0.01;
constexpr double kNoticeableShare = 0.04;
constexpr double kPressingShare = 0.15;
/// One pause in which the thread lost its processor keeps the share high for some collections, and eden would keep its
/// new size for good. So the share counts as pressing only after this many in a row, or this long.
constexpr int kPressingCollections = 24;
constexpr int64_t kPressingNanos = kNanosPerSecond;
/// Of eden, that survives.
constexpr double kNearlyAll = 0.8;
/// What is left, after each young collection, of the weight of those before it.
constexpr double kDecay = 0.75;
/// As if the program had run this long before it started: its first collections are slow and say little, and a short
/// program gains less from a larger eden than its pages cost.
constexpr double kHeadStartNanos = 500e6;

uint64_t percentOf(uint64_t bytes, double percent) {
  return static_cast<uint64_t>(static_cast<double>(bytes) * percent / 100);
}

uint64_t defaultCeiling(const Flags& settings, uint64_t memory) {
  uint64_t share = percentOf(memory, settings.MinRAMPercentage);
  if (share >= kSmallMachineHeap) share = std::max(percentOf(memory, settings.MaxRAMPercentage), kSmallMachineHeap);
  if (settings.ErgoHeapSizeLimit != 0) share = std::min(share, settings.ErgoHeapSizeLimit);
  uint64_t generations = std::max(settings.NewSize, settings.MaxNewSize) + std::max(settings.OldSize, kHeapAlignment);
  return std::max({std::min(share, kLargestHeap), settings.InitialHeapSize, generations});
}

void settleGenerations(Flags& settings) {
  auto youngPart = [&](uint64_t heap) { return heap / (static_cast<uint64_t>(settings.NewRatio) + 1); };
  auto fitYoung = [&](uint64_t size, uint64_t most) {
    return alignDown(std::clamp(size, kSmallestYoung, most), kSpaceAlignment);
  };
  const uint64_t floor = settings.InitialHeapSize;
  const uint64_t ceiling = settings.MaxHeapSize;

  if (settings.MaxNewSize == 0)
    settings.MaxNewSize = std::min(youngPart(ceiling), ceiling - std::min(settings.OldSize, ceiling));
  settings.MaxNewSize = fitYoung(std::max(settings.MaxNewSize, settings.NewSize), ceiling - kSpaceAlignment);
  if (settings.NewSize == 0) settings.NewSize = std::max(youngPart(floor), kStartingYoung);
  settings.NewSize = floor == ceiling ? settings.MaxNewSize : fitYoung(settings.NewSize, settings.MaxNewSize);

  if (settings.OldSize == 0) settings.OldSize = kStartingOld;
  settings.OldSize = std::max(settings.OldSize, floor - std::min(settings.NewSize, floor));
  settings.OldSize = alignUp(std::min(settings.OldSize, ceiling - settings.MaxNewSize), kSpaceAlignment);
  if (floor == 0) settings.InitialHeapSize = settings.NewSize + settings.OldSize;
}

double shareOfTime(Pause pause, int64_t sinceNanos) {
  return static_cast<double>(pause.endNanos - pause.startNanos) /
         static_cast<double>(std::max<int64_t>(pause.endNanos - sinceNanos, 1));
}

}  // namespace

std::string settleHeapFlags(Flags& settings, uint64_t memory) {
  if (settings.MaxRAM != 0) memory = settings.MaxRAM;
  if (settings.MaxHeapSize == 0) {
    settings.MaxHeapSize = defaultCeiling(settings, memory);
  } else if (settings.InitialHeapSize > settings.MaxHeapSize) {
    return "Initial heap size set to a larger value than the maximum heap size";
  }
  if (settings.MaxHeapSize < 2 * kMB) return "Too small maximum heap";
  if (settings.InitialHeapSize != 0 && settings.InitialHeapSize < kMB) return "Too small initial heap";
  if (settings.MaxHeapSize > kLargestHeap) {
    return fmt::format("Could not reserve enough space for {}KB object heap: Siphon's limit is {} GB",
                       settings.MaxHeapSize / kKB, kLargestHeap / kGB);
  }
  if (settings.MinHeapFreeRatio > settings.MaxHeapFreeRatio) {
    return fmt::format("MinHeapFreeRatio ({}) must be less than or equal to MaxHeapFreeRatio ({})",
                       settings.MinHeapFreeRatio, settings.MaxHeapFreeRatio);
  }
  if (settings.InitialHeapSize == 0) {
    settings.InitialHeapSize = std::min(percentOf(memory, settings.InitialRAMPercentage), settings.MaxHeapSize);
  }
  settings.MaxHeapSize = alignUp(settings.MaxHeapSize, kHeapAlignment);
  settings.InitialHeapSize = alignUp(settings.InitialHeapSize, kHeapAlignment);
  settleGenerations(settings);
  return {};
}

SizingPolicy::SizingPolicy(const Flags& settings, int64_t nowNanos)
    : settings_(settings),
      youngCeiling_(settings.MaxNewSize),
      young_(settings.NewSize),
      old_(settings.OldSize),
      recentNanos_(kHeadStartNanos),
      lastYoungNanos_(nowNanos),
      lastFullNanos_(nowNanos) {}

YoungLayout SizingPolicy::divide(size_t young) const {
  auto survivorOf = [&](size_t size) {
    return std::max(alignDown(size / (static_cast<size_t>(settings_.SurvivorRatio) + 2), kSpaceAlignment),
                    kSpaceAlignment);
  };
  auto edenOf = [&](size_t size) { return size - 2 * survivorOf(size); };
  return {std::min({edenOf(young), edenOf(youngCeiling_), edenOf(settings_.MaxNewSize)}), survivorOf(young)};
}

size_t SizingPolicy::oldWithLargestLoan() const {
  // Young lends at most its eden, so no object is as large as Runtime.maxMemory(). It keeps all its addresses.
  const size_t kept = std::max(2 * divide(settings_.MaxNewSize).survivor, kSmallestYoung);
  const size_t old = std::min(settings_.MaxHeapSize - kept, kLargestHeap - settings_.MaxNewSize);
  return std::max(old, settings_.MaxHeapSize - settings_.MaxNewSize);
}

bool SizingPolicy::lendToOld(size_t needed) {
  if (needed > oldWithLargestLoan()) return false;
  // Old takes half of the rest too, or every later collection would be a full one.
  const size_t wanted = alignUp(needed + (settings_.MaxHeapSize - needed) / 2, kSpaceAlignment);
  youngCeiling_ = std::min(youngCeiling_, settings_.MaxHeapSize - std::min(wanted, oldWithLargestLoan()));
  return true;
}

void SizingPolicy::repayYoung(size_t oldUsed) {
  if (oldUsed <= settings_.MaxHeapSize - settings_.MaxNewSize) youngCeiling_ = settings_.MaxNewSize;
}

void SizingPolicy::youngCollected(Pause pause, size_t survived, size_t retained) {
  recentPauseNanos_ = recentPauseNanos_ * kDecay + static_cast<double>(pause.endNanos - pause.startNanos);
  recentNanos_ = recentNanos_ * kDecay + static_cast<double>(pause.endNanos - lastYoungNanos_);
  const double share = recentPauseNanos_ / recentNanos_;
  lastYoungNanos_ = pause.endNanos;
  pressingCount_ = share > kPressingShare ? std::min(pressingCount_ + 1, kPressingCollections) : 0;
  if (pressingCount_ <= 1) pressingSinceNanos_ = pause.endNanos;
  const bool isPressing =
      pressingCount_ == kPressingCollections || pause.endNanos - pressingSinceNanos_ >= kPressingNanos;

  const double survival = static_cast<double>(survived) / static_cast<double>(young().eden);
  outlivesEden_ = survival > kNearlyAll && (outlivesEden_ || young_ >= kComfortableYoung);

  sinceLargeEden_ = young_ >= kComfortableYoung ? 0 : sinceLargeEden_ + survived + bypass_;
  // Whoever has fixed the size of young, or asked that nothing be promoted by age, gets the classic rules.
  const bool mayBypass = settings_.NewSize < settings_.MaxNewSize && settings_.MaxTenuringThreshold < 16;
  bypass_ =
      outlivesEden_ && mayBypass ? std::min({std::max(2 * bypass_, young().eden), retained / 4, kLongestBypass}) : 0;

  size_t wanted = young_;
  if (outlivesEden_) {
    // A large eden has not helped, and a small one is copied from the cache.
    wanted = bypass_ != 0 ? settings_.NewSize : young_ / 2;
  } else if (share > kNoticeableShare) {
    const size_t bound = std::max(kComfortableYoung, std::min(retained, lastLive_)) * (isPressing ? 2 : 1);
    wanted = std::clamp(survival > kNearlyAll ? kComfortableYoung : bound, young_, 2 * young_);
  } else if (share < kIdleShare) {
    wanted = young_ - young_ / 8;
  }
  wanted = std::clamp(alignDown(wanted, kSpaceAlignment), settings_.NewSize, settings_.MaxNewSize);
  // Collections will be that much further apart.
  recentNanos_ *= static_cast<double>(wanted) / static_cast<double>(young_);
  young_ = wanted;
}

size_t SizingPolicy::oldLeavingFree(size_t used, int64_t percent) const {
  size_t size = percent < 100 ? used * 100 / (100 - percent) : largestOld();
  return std::clamp(alignUp(size, kSpaceAlignment), settings_.OldSize, largestOld());
}

void SizingPolicy::makeRoomInOld(size_t used) {
  old_ = std::max(old_, oldLeavingFree(used, settings_.MinHeapFreeRatio));
}

void SizingPolicy::fullCollected(Pause pause, size_t oldUsed) {
  const bool isPressing = shareOfTime(pause, lastFullNanos_) > kPressingShare;
  lastFullNanos_ = pause.endNanos;
  lastLive_ = oldUsed;
  const size_t most = oldLeavingFree(oldUsed, settings_.MaxHeapFreeRatio);
  if (isPressing) {
    const size_t least = oldLeavingFree(oldUsed, (settings_.MinHeapFreeRatio + settings_.MaxHeapFreeRatio) / 2);
    old_ =
        std::max({std::min(old_, largestOld()), least, std::min(alignUp(oldUsed + kCheapRoom, kSpaceAlignment), most)});
  } else {
    old_ = std::clamp(old_, oldLeavingFree(oldUsed, settings_.MinHeapFreeRatio), most);
  }

  // Lifetimes may have changed since a large eden was tried.
  if (outlivesEden_ && sinceLargeEden_ >= kBytesBetweenTrials)
    young_ = std::clamp<size_t>(kComfortableYoung, young_, settings_.MaxNewSize);
}

}  // namespace siphon
