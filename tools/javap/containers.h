// The places that hold class files: folders, jars and a JDK's module image.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace siphon::tools::javap {

struct Resource {
  std::string name;      ///< For messages.
  std::string location;  ///< An absolute path or a URL.
  int64_t modifiedMillis = 0;
  std::vector<uint8_t> bytes;
};

/// Nothing if there is no such file; throws if it cannot be read.
std::optional<Resource> readFile(const std::filesystem::path& path);

class Container {
 public:
  virtual ~Container() = default;
  /// `name` is relative, such as "java/lang/Object.class". Throws if the resource is there but cannot be read.
  virtual std::optional<Resource> read(const std::string& name) const = 0;
  /// A main attribute of the manifest, or empty.
  virtual std::string manifestValue(std::string_view /*attribute*/) const { return ""; }
};

/// A folder, a jar or a jmod; null if the path does not exist. In a multi-release jar, the entries for releases up to
/// `release` hide the plain ones.
std::unique_ptr<Container> openContainer(const std::filesystem::path& path, int release);

/// One module of a JDK, or with an empty name all of them. Null if the JDK has no image, or no such module.
std::unique_ptr<Container> openJdk(const std::filesystem::path& home, std::string module);

}  // namespace siphon::tools::javap
