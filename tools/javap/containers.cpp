#include "tools/javap/containers.h"

#include <strings.h>

#include <algorithm>
#include <cctype>

#include "formats/archive/decoding.h"
#include "formats/archive/jimage.h"
#include "formats/archive/zip_file.h"
#include "formats/classfile/descriptor.h"
#include "tools/common/error.h"
#include "tools/common/text.h"

namespace siphon::tools::javap {
namespace {

namespace fs = std::filesystem;

constexpr int kFirstVersionedRelease = 9;
constexpr int kLastVersionedRelease = 255;

bool isThere(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

template <typename File>
File openOrFail(const fs::path& path) {
  std::string error;
  std::optional<File> file = File::open(path, error);
  if (!file) fail("cannot read {}: {}", path.string(), error);
  return std::move(*file);
}

std::string whyUnreadable(const archive::ZipFile::Entry& entry) { return entry.whyUnreadable(); }
std::string whyUnreadable(const archive::JImage::Resource&) { return "it is damaged, or made by jlink --compress=1"; }

bool equalsIgnoringCase(std::string_view first, std::string_view second) {
  return first.size() == second.size() && strncasecmp(first.data(), second.data(), first.size()) == 0;
}

template <typename Archive, typename Entry>
std::vector<uint8_t> extract(const Archive& archive, const Entry& entry, std::string_view name) {
  std::vector<uint8_t> buffer;
  const std::optional<archive::Bytes> bytes = archive.read(entry, buffer);
  if (!bytes) fail("cannot read {}: {}", name, whyUnreadable(entry));
  return {bytes->begin(), bytes->end()};
}

std::string fileUrl(const fs::path& path) {
  std::string url = "file://";
  for (const unsigned char c : fs::absolute(path).lexically_normal().string()) {
    const bool isPlain = std::isalnum(c) != 0 ||
                         std::string_view("/-_.!~*'():@&=+$,;").find(static_cast<char>(c)) != std::string_view::npos;
    url += isPlain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return url;
}

class Folder : public Container {
 public:
  explicit Folder(fs::path path) : path_(std::move(path)) {}

  std::optional<Resource> read(const std::string& name) const override { return readFile(path_ / name); }

 private:
  fs::path path_;
};

class Jar : public Container {
 public:
  Jar(const fs::path& path, int release) : path_(path), url_(fileUrl(path)), zip_(openOrFail<archive::ZipFile>(path)) {
    if (release != 0 && equalsIgnoringCase(Jar::manifestValue("Multi-Release"), "true")) {
      for (int each = std::min(release, kLastVersionedRelease); each >= kFirstVersionedRelease; each--) {
        roots_.push_back(fmt::format("META-INF/versions/{}/", each));
      }
    }
    roots_.emplace_back(path.extension() == ".jmod" ? "classes/" : "");
  }

  std::optional<Resource> read(const std::string& name) const override {
    for (const std::string& root : roots_) {
      const archive::ZipFile::Entry* entry = zip_.find(root + name);
      if (entry == nullptr) continue;
      const std::string label = fmt::format("{}(/{})", path_.string(), entry->name);
      return Resource{label, fmt::format("jar:{}!/{}", url_, name), entry->modifiedMillis(),
                      extract(zip_, *entry, label)};
    }
    return std::nullopt;
  }

  std::string manifestValue(std::string_view attribute) const override {
    const auto entry = std::find_if(zip_.entries().rbegin(), zip_.entries().rend(), [](const auto& each) {
      return equalsIgnoringCase(each.name, "META-INF/MANIFEST.MF");
    });
    if (entry == zip_.entries().rend()) return "";
    const std::vector<uint8_t> bytes = extract(zip_, *entry, "the manifest of " + path_.string());
    // A line that starts with a space continues the one before; an empty line ends the main section.
    const std::string text =
        replaceAll(replaceAll(replaceAll(archive::asText(bytes), "\r\n", "\n"), "\r", "\n"), "\n ", "");
    for (std::string_view rest = text; !rest.empty() && !rest.starts_with('\n'); rest = splitOnce(rest, '\n').second) {
      const auto [key, value] = splitOnce(splitOnce(rest, '\n').first, ':');
      if (equalsIgnoringCase(key, attribute)) return std::string(trim(value));
    }
    return "";
  }

 private:
  fs::path path_;
  std::string url_;
  archive::ZipFile zip_;
  std::vector<std::string> roots_;  ///< The folders in which to look, in order.
};

class Jdk : public Container {
 public:
  Jdk(const fs::path& image, std::string module)
      : image_(openOrFail<archive::JImage>(image)), module_(std::move(module)) {}

  std::optional<Resource> read(const std::string& name) const override {
    const std::string_view module = module_.empty() ? image_.moduleOfPackage(classfile::packageOf(name)) : module_;
    const std::optional<archive::JImage::Resource> found = image_.find(module, name);
    if (!found) return std::nullopt;
    const std::string path = fmt::format("/{}/{}", module, name);
    return Resource{"/modules" + path, "jrt:" + path, image_.file().modifiedMillis(), extract(image_, *found, path)};
  }

  bool hasModule() const { return module_.empty() || image_.findClass(module_, "module-info"); }

 private:
  archive::JImage image_;
  std::string module_;
};

}  // namespace

std::optional<Resource> readFile(const fs::path& path) {
  if (!isThere(path)) return std::nullopt;
  const auto file = openOrFail<archive::MappedFile>(path);
  if (file.bytes().size() > archive::kMaxEntrySize) {
    fail("cannot read {}: it is larger than {} MB", path.string(), archive::kMaxEntrySize >> 20);
  }
  return Resource{
      path, fs::absolute(path).lexically_normal(), file.modifiedMillis(), {file.bytes().begin(), file.bytes().end()}};
}

std::unique_ptr<Container> openContainer(const fs::path& path, int release) {
  if (!isThere(path)) return nullptr;
  if (fs::is_directory(path)) return std::make_unique<Folder>(path);
  return std::make_unique<Jar>(path, release);
}

std::unique_ptr<Container> openJdk(const fs::path& home, std::string module) {
  const fs::path image = home / "lib/modules";
  if (!isThere(image)) return nullptr;
  auto jdk = std::make_unique<Jdk>(image, std::move(module));
  return jdk->hasModule() ? std::move(jdk) : nullptr;
}

}  // namespace siphon::tools::javap
