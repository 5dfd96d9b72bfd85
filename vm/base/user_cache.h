#pragma once

#include <optional>
#include <string>

#include "vm/base/file.h"
#include "vm/base/function_ref.h"

namespace siphon {

/// The folder `$XDG_CACHE_HOME/siphon`, by default `~/.cache/siphon`. Its files have names that start with 16 hex
/// digits and a hyphen, and any of them may go at any time.
///
/// Its files become running code, so neither it nor a file in it is used unless it is this user's alone.
/// A failure leaves its cause in `fault`, for the log.
class UserCache {
 public:
  enum class IfMissing : uint8_t { kFail, kCreate };

  static std::optional<UserCache> open(IfMissing ifMissing, std::string& fault);

  /// Opens it for reading, which counts as a use when files are evicted.
  File read(const std::string& name, std::string& fault) const;
  /// Puts what `write` writes in the file's place in one step, unless that returns false with errno set. Then evicts
  /// the files that have gone unused for longest, down to UserCacheSize.
  bool replace(const std::string& name, FunctionRef<bool(const File&)> write, std::string& fault) const;

  const std::string& path() const { return path_; }

 private:
  UserCache(std::string path, File folder) : path_(std::move(path)), folder_(std::move(folder)) {}

  void evict() const;

  std::string path_;
  File folder_;
};

}  // namespace siphon
