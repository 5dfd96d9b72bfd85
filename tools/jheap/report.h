// What jheap has found, with no tie to the dump, and its three forms.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/common/json.h"

namespace siphon::tools {

/// Some objects and their bytes; in a comparison, how many more.
struct Share {
  std::string name;
  int64_t count = 0;
  int64_t bytes = 0;
};

/// Like objects in the dominator tree, with the bytes that they retain.
struct Branch : Share {
  std::vector<Branch> children{};
};

/// Like objects that are held in the same way.
struct Finding : Branch {
  bool isClassLoader = false;       ///< Then the name and count are those of the loaders.
  std::vector<std::string> path;    ///< To the largest of them.
  std::vector<std::string> inside;  ///< Of a class loader: the path from its static field that retains most.
  std::vector<Share> contents;      ///< The classes that take most of the retained bytes.
  std::vector<std::string> strings;
};

struct Growth {
  int64_t bytes = 0;
  std::string olderDamage;
  std::vector<Share> classes;
};

struct Report {
  std::string source;
  std::string damage;  ///< Empty unless the dump is partial.
  Share all, reachable;
  std::vector<Share> classes;  ///< Of the reachable objects, largest first.
  std::vector<Finding> findings;
  std::vector<Finding> unreachable;  ///< The large parts of what is not strongly reachable.
  std::optional<Growth> growth;      ///< With it, the bytes of each finding are a difference.
  /// For a later comparison: the larger branches of the dominator tree, by keys that are the same in every dump.
  std::unordered_map<uint64_t, Share> baseline;
};

template <typename SomeShare>
void keepLargest(std::vector<SomeShare>& shares, size_t limit) {
  std::stable_sort(shares.begin(), shares.end(), [](const Share& a, const Share& b) { return a.bytes > b.bytes; });
  shares.resize(std::min(limit, shares.size()));
}

Growth compare(const Report& older, const Report& newer);

std::string reportText(const Report& report);
Json reportJson(const Report& report);
/// One HTML page that needs no other file.
std::string reportPage(const Report& report);

}  // namespace siphon::tools
