// A jimage is a header, two tables of a perfect hash (redirects, then offsets of locations), the locations, the
// strings that they name, and the resources' contents.
#include "formats/archive/jimage.h"

#include <algorithm>
#include <array>

#include "formats/archive/decoding.h"

namespace siphon::archive {
namespace {

constexpr uint32_t kImageMagic = 0xCAFEDADA;
constexpr uint32_t kImageVersion = 0x00010000;
constexpr uint64_t kHeaderSize = 28;
constexpr uint32_t kCompressedMagic = 0xCAFEFAFA;
constexpr uint64_t kCompressedHeaderSize = 29;
constexpr uint32_t kHashPrime = 0x01000193;

/// The fields of a location, by the number that the image gives them.
enum LocationField : uint8_t { kEnd, kModule, kParent, kBase, kExtension, kOffset, kCompressed, kSize, kFieldCount };

using PathParts = std::array<std::string_view, 5>;

uint32_t hashOf(const PathParts& path, uint32_t seed) {
  for (const std::string_view part : path) {
    for (const char c : part) seed = (seed * kHashPrime) ^ static_cast<uint8_t>(c);
  }
  return seed & INT32_MAX;
}

/// Whether two lists of parts spell the same text.
bool spellSame(std::span<std::string_view> left, std::span<std::string_view> right) {
  while (true) {
    while (!left.empty() && left.front().empty()) left = left.subspan(1);
    while (!right.empty() && right.front().empty()) right = right.subspan(1);
    if (left.empty() || right.empty()) return left.empty() && right.empty();
    const size_t common = std::min(left.front().size(), right.front().size());
    if (!left.front().starts_with(right.front().substr(0, common))) return false;
    left.front().remove_prefix(common);
    right.front().remove_prefix(common);
  }
}

PathParts nameParts(const JImage::Resource& resource) {
  return {resource.parent, resource.parent.empty() ? "" : "/", resource.base, resource.extension.empty() ? "" : ".",
          resource.extension};
}

}  // namespace

std::string JImage::Resource::name() const {
  std::string text;
  for (const std::string_view part : nameParts(*this)) text += part;
  return text;
}

std::optional<JImage> JImage::open(const std::string& path, std::string& error, void* preferredAddress) {
  std::optional<MappedFile> file = MappedFile::open(path, error, preferredAddress);
  if (!file) return std::nullopt;
  JImage image(std::move(*file));
  const Bytes bytes = image.mapping();
  if (load<uint32_t>(bytes, 0) != kImageMagic || load<uint32_t>(bytes, 4) != kImageVersion) {
    error = "Not a jimage file of version 1.0";
    return std::nullopt;
  }
  uint64_t end = kHeaderSize;
  const auto next = [&](uint64_t size) { return slice(bytes, std::exchange(end, end + size), size); };
  image.count_ = load<uint32_t>(bytes, 16);
  image.redirects_ = next(uint64_t{image.count_} * 4);
  image.offsets_ = next(uint64_t{image.count_} * 4);
  image.locations_ = next(load<uint32_t>(bytes, 20));
  image.strings_ = next(load<uint32_t>(bytes, 24));
  if (end > bytes.size() || image.count_ == 0) {
    error = "The jimage index is damaged";
    return std::nullopt;
  }
  image.contents_ = bytes.subspan(end);
  return image;
}

std::string_view JImage::stringAt(uint64_t offset) const {
  const std::string_view rest = asText(slice(strings_, offset, strings_.size() - offset));
  return rest.substr(0, rest.find('\0'));
}

JImage::Resource JImage::resourceAt(uint32_t index) const {
  // Each field is a byte with its number and length, then its big-endian value.
  std::array<uint64_t, kFieldCount> fields{};
  uint64_t at = load<uint32_t>(offsets_, uint64_t{index} * 4);
  while (true) {
    const auto head = load<uint8_t>(locations_, at++);
    const int field = head >> 3;
    if (field == kEnd || field >= kFieldCount) break;
    for (int left = head & 7; left >= 0; left--) fields[field] = fields[field] << 8 | load<uint8_t>(locations_, at++);
  }
  return {stringAt(fields[kModule]),
          stringAt(fields[kParent]),
          stringAt(fields[kBase]),
          stringAt(fields[kExtension]),
          fields[kOffset],
          fields[kCompressed],
          fields[kSize]};
}

std::optional<JImage::Resource> JImage::findPath(std::string_view module, std::string_view name,
                                                 std::string_view suffix) const {
  PathParts path = {"/", module, "/", name, suffix};
  // A negative redirect is the index itself; a positive one is the seed of a second hash.
  const auto redirect = load<int32_t>(redirects_, uint64_t{hashOf(path, kHashPrime) % count_} * 4);
  if (redirect == 0) return std::nullopt;
  const Resource resource = resourceAt(redirect < 0 ? -1 - redirect : hashOf(path, redirect) % count_);
  PathParts found = nameParts(resource);
  if (resource.module != module || !spellSame(found, std::span(path).last(2))) return std::nullopt;
  return resource;
}

std::optional<JImage::Resource> JImage::find(std::string_view module, std::string_view name) const {
  return findPath(module, name, "");
}

std::optional<JImage::Resource> JImage::findClass(std::string_view module, std::string_view className) const {
  return findPath(module, className, ".class");
}

std::string_view JImage::moduleOfPackage(std::string_view package) const {
  std::string dotted(package);
  std::replace(dotted.begin(), dotted.end(), '/', '.');
  const std::optional<Resource> directory = find("packages", dotted);
  if (!directory) return {};
  // One pair for each module with such a folder: whether the folder is empty of classes, and the module's name.
  const Bytes pairs = slice(contents_, directory->offset, directory->size);
  for (size_t at = 0; at < pairs.size(); at += 8) {
    if (load<uint32_t>(pairs, at) == 0) return stringAt(load<uint32_t>(pairs, at + 4));
  }
  return {};
}

std::optional<Bytes> JImage::read(const Resource& resource, std::vector<uint8_t>& buffer) const {
  if (resource.compressedSize == 0) {
    const Bytes stored = slice(contents_, resource.offset, resource.size);
    return stored.size() == resource.size ? std::optional(stored) : std::nullopt;
  }
  const Bytes packed = slice(contents_, resource.offset, resource.compressedSize);
  if (load<uint32_t>(packed, 0) != kCompressedMagic || stringAt(load<uint32_t>(packed, 20)) != "zip") {
    return std::nullopt;
  }
  const Bytes stream = slice(packed, kCompressedHeaderSize, load<uint64_t>(packed, 4));
  return inflateInto(buffer, stream, resource.size, DeflateFraming::kZlib);
}

}  // namespace siphon::archive
