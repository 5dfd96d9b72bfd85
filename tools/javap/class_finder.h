// Finds what an argument names: a file, a URL, or a class on the search path.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/javap/containers.h"

namespace siphon::tools::javap {

/// Paths are lists with colons between their elements.
struct SearchOptions {
  std::string classPath;
  std::optional<std::string> bootClassPath;
  std::optional<std::string> module;  ///< If given, classes are sought in this module alone.
  std::string modulePath;
  std::string upgradeModulePath;
  std::optional<std::string> system;
  int release = 0;
};

/// The JDK that this program is part of, or else $JAVA_HOME, or else the one that it was built with.
std::filesystem::path defaultJdk();

class ClassFinder {
 public:
  explicit ClassFinder(SearchOptions options);

  /// Throws if there is no such class, or it cannot be read.
  Resource find(const std::string& argument);

 private:
  void openClassPath();
  void addPath(std::string_view path);
  void addElement(const std::filesystem::path& element, int depth);
  std::unique_ptr<Container> findModule(std::string_view path) const;
  std::optional<Resource> findByName(std::string name);

  SearchOptions options_;
  bool isOpen_ = false;  ///< Listing a file needs no search path, so it is opened late.
  std::vector<std::unique_ptr<Container>> containers_;
  std::set<std::filesystem::path> added_;
  std::string unreadable_;  ///< Why an element of the path was left out.
};

}  // namespace siphon::tools::javap
