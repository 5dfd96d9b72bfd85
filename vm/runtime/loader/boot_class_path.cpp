#include "vm/runtime/loader/boot_class_path.h"

#include <fmt/core.h>

#include "formats/archive/jimage.h"
#include "formats/archive/zip_file.h"
#include "vm/base/print.h"
#include "vm/runtime/loader/prepared_class.h"
#include "vm/runtime/modules/modules.h"
#include "vm/runtime/vm_options.h"

namespace siphon {
namespace {

/// A jar or a folder.
class PathEntry {
 public:
  PathEntry(std::string module, std::string path) : module_(std::move(module)), path_(std::move(path)) {
    std::string error;
    jar_ = archive::ZipFile::open(path_, error);
  }

  /// The module that it patches; empty on the appended path.
  const std::string& module() const { return module_; }
  const std::string& path() const { return path_; }

  std::optional<archive::Bytes> read(std::string_view className, std::vector<uint8_t>& buffer) const {
    const std::string fileName = std::string(className) + ".class";
    if (jar_) {
      const archive::ZipFile::Entry* entry = jar_->find(fileName);
      if (entry == nullptr) return std::nullopt;
      const std::optional<archive::Bytes> bytes = jar_->read(*entry, buffer);
      if (!bytes) printTo(stderr, "Warning: cannot read {}(/{}): {}\n", path_, fileName, entry->whyUnreadable());
      return bytes;
    }
    std::string error;
    const std::optional<archive::MappedFile> file = archive::MappedFile::open(path_ + '/' + fileName, error);
    if (!file) return std::nullopt;
    buffer.assign(file->bytes().begin(), file->bytes().end());
    return buffer;
  }

 private:
  std::string module_;
  std::string path_;
  std::optional<archive::ZipFile> jar_;
};

struct BootClassPath {
  archive::JImage image;
  std::vector<PathEntry> entries;
};

/// Never destroyed: classes point into the image.
BootClassPath* bootClassPath = nullptr;

}  // namespace

std::string openBootClassPath() {
  const VmOptions& options = vmOptions();
  const std::string path = options.javaHome + "/lib/modules";
  std::string error;
  std::optional<archive::JImage> image =
      archive::JImage::open(path, error, reinterpret_cast<void*>(kModuleImageAddress));
  if (!image) return "Failed setting boot class path. " + path + ": " + error;
  bootClassPath = new BootClassPath{std::move(*image), {}};
  for (const auto& [module, entry] : options.modulePatches) bootClassPath->entries.emplace_back(module, entry);
  for (const std::string& entry : options.bootClassPathAppend) bootClassPath->entries.emplace_back("", entry);
  if (std::vector<uint8_t> buffer; !readBootClass("java/lang/Object", buffer)) {
    return "Cannot read java.lang.Object from " + path + ". It is damaged, or made by jlink --compress=1.";
  }
  return {};
}

std::span<const uint8_t> moduleImageBytes() { return bootClassPath->image.mapping(); }

int64_t moduleImageModifiedMillis() { return bootClassPath->image.file().modifiedMillis(); }

bool liesInModuleImage(std::span<const uint8_t> bytes) {
  const std::span<const uint8_t> image = moduleImageBytes();
  return bytes.data() >= image.data() && bytes.data() < image.data() + image.size();
}

std::optional<BootClassFile> readBootClass(std::string_view name, std::vector<uint8_t>& buffer) {
  const Module* module = bootModuleOfPackage(classfile::packageOf(name));
  const std::string_view moduleName = module != nullptr ? std::string_view(module->name) : std::string_view();
  for (const PathEntry& entry : bootClassPath->entries) {
    // A name such as `../x` must not lead out of a folder.
    if (entry.module() != moduleName || !classfile::isValidClassName(name)) continue;
    if (const auto bytes = entry.read(name, buffer)) return BootClassFile{*bytes, entry.path()};
  }
  if (module == nullptr) return std::nullopt;
  const archive::JImage& image = bootClassPath->image;
  if (const PreparedClass* prepared = findPreparedClass(name); prepared != nullptr && prepared->module == moduleName) {
    const archive::Bytes original =
        image.mapping().subspan(prepared->moduleImageOffset, prepared->outline.bytes.size());
    return BootClassFile{original, {}, prepared->role == ClassLoader::Role::kBoot ? prepared : nullptr};
  }
  const std::optional<archive::JImage::Resource> resource = image.findClass(moduleName, name);
  const std::optional<archive::Bytes> bytes = resource ? image.read(*resource, buffer) : std::nullopt;
  return bytes ? std::optional(BootClassFile{*bytes, {}}) : std::nullopt;
}

}  // namespace siphon
