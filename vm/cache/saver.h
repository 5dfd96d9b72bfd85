#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "vm/cache/cache_file.h"

namespace siphon::cache {

/// Where the file of a layer is. A failure leaves its cause in `fault`.
class Place {
 public:
  explicit Place(uint64_t environmentOfFile) : environment(environmentOfFile) {}
  virtual ~Place() = default;

  virtual File read(std::string& fault) const = 0;
  virtual bool replace(FunctionRef<bool(const File&)> write, std::string& fault) const = 0;

  std::optional<CacheFile> open(std::string& fault) const {
    File file = read(fault);
    return file ? CacheFile::open(std::move(file), environment, fault) : std::nullopt;
  }

  const uint64_t environment;
};

/// About what it takes to write a file of them.
int64_t nanosToSave(std::span<const CacheFile::Record> records);

/// Collects the records of this run, and merges them into the file: from a thread of its own, so that a VM which is
/// killed has saved most of them, and at exit. It reads the file again each time, since other VMs write it too.
class Saver {
 public:
  using Record = CacheFile::Record;
  using UsePredicate = std::function<bool(const Record&)>;

  Saver(std::unique_ptr<Place> place, int64_t nanosToSaveFile, UsePredicate wasUsed);

  bool hasRoom() const { return room_ > 0; }
  void add(uint64_t key, std::vector<uint8_t> content, int64_t nanos);
  /// Saves for the last time.
  void finish();

 private:
  struct Pending {
    Record record;
    std::vector<uint8_t> content;
  };

  bool isWorthSaving() const;
  void saveNowAndThen();

  void save();
  void merge(const std::vector<Pending>& added);

  const std::unique_ptr<Place> place_;
  const UsePredicate wasUsed_;
  /// Bytes that this run may still add. None after a failure to save.
  std::atomic<int64_t> room_;

  /// Held for the whole of a save.
  std::mutex saving_;
  int64_t pauseNanos_;
  /// Records age once for each run.
  bool hasSaved_ = false;

  std::mutex mutex_;
  std::vector<Pending> pending_;
  /// What the next save costs, and what it spares each later run.
  int64_t costNanos_;
  int64_t sparedNanos_ = 0;
  bool hasThread_ = false;
};

}  // namespace siphon::cache
