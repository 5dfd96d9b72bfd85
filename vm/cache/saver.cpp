#include "vm/cache/saver.h"

#include <algorithm>
#include <ctime>
#include <unordered_map>
#include <unordered_set>

#include "vm/base/background_thread.h"
#include "vm/base/bits.h"
#include "vm/base/clock.h"
#include "vm/base/flags.h"
#include "vm/base/log.h"

namespace siphon::cache {
namespace {

using Record = Saver::Record;

constexpr size_t kMaxFileSize = 64 * kMB;
constexpr size_t kMaxRecords = 100'000;
constexpr uint32_t kMaxAge = 32;
constexpr size_t kMaxRecordsOfKey = 5;

/// A save must spare later runs a few times what it costs.
constexpr int64_t kNanosOfAnySave = kNanosPerMilli;
constexpr int64_t kNanosPerRecord = 1000;
constexpr int64_t kNanosPerByte = 1;
constexpr int64_t kSparedPerCost = 3;

/// The pause before a save doubles each time, since a program's code settles.
constexpr int64_t kFirstPauseNanos = kNanosPerSecond;
constexpr int64_t kLongestPauseNanos = 64 * kNanosPerSecond;

/// One application leaves room for others.
size_t fileSizeLimit() { return std::min(kMaxFileSize, flags.UserCacheSize / 2); }

/// A record, and its content if that is not in the old file.
struct Candidate {
  Record record;
  const std::vector<uint8_t>* content;
  bool isKept = false;
};

/// Keeps those that were used last, before new ones that may never be, within the limits, and equal ones once.
/// `candidates` are the newest first, and stay so within a key.
void choose(std::vector<Candidate>& candidates) {
  std::vector<Candidate*> byAge;
  for (Candidate& candidate : candidates) byAge.push_back(&candidate);
  std::ranges::stable_sort(byAge, {}, [](const Candidate* candidate) {
    return std::pair(uint32_t{candidate->record.age}, candidate->content != nullptr);
  });
  std::unordered_map<uint64_t, size_t> countOfKey;
  std::unordered_set<uint64_t> checksums;
  size_t size = 0;
  for (Candidate* candidate : byAge) {
    const Record& record = candidate->record;
    if (record.age > kMaxAge || !checksums.insert(record.checksum).second ||
        ++countOfKey[record.key] > kMaxRecordsOfKey)
      continue;
    size += sizeof(Record) + record.size;
    candidate->isKept = size <= fileSizeLimit() && checksums.size() <= kMaxRecords;
  }
  std::erase_if(candidates, [](const Candidate& candidate) { return !candidate.isKept; });
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) { return candidate.record.key; });
}

}  // namespace

int64_t nanosToSave(std::span<const Record> records) {
  int64_t nanos = 0;
  for (const Record& record : records) nanos += kNanosPerRecord + kNanosPerByte * record.size;
  return nanos;
}

Saver::Saver(std::unique_ptr<Place> place, int64_t nanosToSaveFile, UsePredicate wasUsed)
    : place_(std::move(place)),
      wasUsed_(std::move(wasUsed)),
      room_(static_cast<int64_t>(fileSizeLimit())),
      pauseNanos_(kFirstPauseNanos),
      costNanos_(nanosToSaveFile) {}

void Saver::add(uint64_t key, std::vector<uint8_t> content, int64_t nanos) {
  if (content.size() > CacheFile::kMaxRecordSize) return;
  Record record{key, checksum(content, key), 0, 0, 0};
  record.size = content.size();
  room_ -= static_cast<int64_t>(sizeof(Record) + content.size());

  const std::lock_guard lock(mutex_);
  costNanos_ += nanosToSave({&record, 1});
  sparedNanos_ += nanos;
  pending_.push_back({record, std::move(content)});
  if (hasThread_ || !isWorthSaving()) return;
  hasThread_ = startBackgroundThread(
      [](void* self) -> void* {
        pthread_setname_np(pthread_self(), "Cache");
        static_cast<Saver*>(self)->saveNowAndThen();
        return nullptr;
      },
      this);
}

bool Saver::isWorthSaving() const {
  if (flags.TrainImage) return !pending_.empty();
  return sparedNanos_ >= kSparedPerCost * (kNanosOfAnySave + costNanos_);
}

void Saver::saveNowAndThen() {
  for (;;) {
    sleepNanos(pauseNanos_);
    pauseNanos_ = std::min(2 * pauseNanos_, kLongestPauseNanos);
    const std::lock_guard saving(saving_);
    save();
    const std::lock_guard lock(mutex_);
    hasThread_ = isWorthSaving();
    if (!hasThread_) return;
  }
}

void Saver::finish() {
  saving_.lock();  // For good: the exit must not cut a later save short, and leave its draft.
  save();
}

void Saver::save() {
  std::vector<Pending> added;
  {
    const std::lock_guard lock(mutex_);
    if (!isWorthSaving()) return;
    added.swap(pending_);
    sparedNanos_ = 0;
  }
  merge(added);
}

void Saver::merge(const std::vector<Pending>& added) {
  const int64_t start = monotonicNanos();
  std::vector<Candidate> candidates;
  for (auto each = added.rbegin(); each != added.rend(); ++each) candidates.push_back({each->record, &each->content});
  std::string fault;
  const std::optional<CacheFile> old = place_->open(fault);
  for (Record record : old ? old->records() : std::span<const Record>()) {
    record.age = wasUsed_(record) ? 0 : record.age + (hasSaved_ ? 0 : 1);
    candidates.push_back({record, nullptr});
  }
  choose(candidates);

  std::vector<Record> records;
  size_t size = 0;
  for (const Candidate& candidate : candidates) size += records.emplace_back(candidate.record).size;
  std::vector<uint8_t> buffer;
  // A damaged record is copied as it is, and stays harmless until it is too old.
  const auto contentOf = [&](size_t index) -> Bytes {
    if (candidates[index].content != nullptr) return *candidates[index].content;
    old->read(candidates[index].record, buffer);
    return buffer;
  };
  const auto write = [&](const File& file) { return CacheFile::write(file, place_->environment, records, contentOf); };
  if (!place_->replace(write, fault)) {
    room_ = 0;
    return log(LogTag::kCds, "{} new records not saved: {}", added.size(), fault);
  }
  hasSaved_ = true;

  log(LogTag::kCds, "{} new records saved, of {} in {} KB, in {:.1f} ms", added.size(), records.size(), size / kKB,
      static_cast<double>(monotonicNanos() - start) / kNanosPerMilli);
}

}  // namespace siphon::cache
