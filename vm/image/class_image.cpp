// The prepared classes: a directory, and then one record after another, in the order in which programs first need them.
//
// The file is mapped read-only at the address at which it was built, so it needs no relocation and has no dirty pages.
// A record is checked when it is asked for: a start pays only for the classes that it uses.
#include <cstring>

#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/text.h"
#include "vm/image/image.h"
#include "vm/image/image_file.h"
#include "vm/image/image_store.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/boot_class_path.h"
#include "vm/runtime/loader/prepared_class.h"

namespace siphon::image {
namespace {

constexpr std::string_view kFileName = "classes.image";
constexpr std::string_view kListName = "classlist";

/// Between the module image and the code cache, since bytecodes have 32-bit addresses.
constexpr size_t kLargestSize = 64 * kMB;
constexpr uintptr_t kAddress = kCodePlacement.preferred - kLargestSize;

/// All that its class points to follows it.
struct Record {
  /// Of the rest of the record, and its place.
  uint64_t checksum;
  uint64_t size;
  PreparedClass prepared;

  uint64_t computeChecksum() const {
    const auto* rest = reinterpret_cast<const uint8_t*>(&size);
    return siphon::checksum({rest, size - sizeof(checksum)}, reinterpret_cast<uintptr_t>(this));
  }
};

/// Open-addressed. It has no checksum: damage can only hide a record, or lead to something that fails its check.
struct Directory {
  static constexpr uint32_t kCapacity = 8192;

  struct Entry {
    uint32_t nameHash;
    /// From the start of the directory; 0 in a free entry.
    uint32_t offset;
  };

  static uint32_t indexOf(uint32_t nameHash, uint32_t probe) { return (nameHash / 4 + probe) % kCapacity; }

  Entry entries[kCapacity];
};

constinit Bytes content;

const Record* soundRecordAt(size_t offset) {
  if (offset % alignof(Record) != 0 || offset + sizeof(Record) > content.size()) return nullptr;
  const auto* record = reinterpret_cast<const Record*>(content.data() + offset);
  const bool fits = record->size >= sizeof(Record) && record->size <= content.size() - offset;
  return fits && record->checksum == record->computeChecksum() ? record : nullptr;
}

const PreparedClass* find(std::string_view name) {
  const auto& directory = *reinterpret_cast<const Directory*>(content.data());
  const uint32_t hash = classNameHash(name);
  for (uint32_t probe = 0; probe < Directory::kCapacity; probe++) {
    const Directory::Entry entry = directory.entries[Directory::indexOf(hash, probe)];
    if (entry.offset == 0) break;
    if (entry.nameHash != hash) continue;
    const Record* record = soundRecordAt(entry.offset);
    if (record != nullptr && record->prepared.outline.name() == name) return &record->prepared;
    if (record == nullptr) log(LogTag::kCds, "{} not used for {}: it is damaged", kFileName, name);
  }
  return nullptr;
}

class Builder {
 public:
  explicit Builder(Region region) : region_(region), top_(region.begin + ImageFile::kHeaderSize) {
    directory_ = static_cast<Directory*>(allocate(sizeof(Directory)));
  }

  void add(const Class& type) {
    if (++count_ > Directory::kCapacity * 3 / 4) fatal("{} has too many classes", kListName);
    auto* record = static_cast<Record*>(allocate(sizeof(Record)));
    // In place, so that the padding stays zero and the file is the same each time.
    new (&record->prepared) PreparedClass(prepareClass(type, [&](size_t bytes) { return allocate(bytes); }));
    record->size = top_ - reinterpret_cast<uint8_t*>(record);
    record->checksum = record->computeChecksum();

    uint32_t probe = 0;
    while (directory_->entries[Directory::indexOf(type.hash, probe)].offset != 0) probe++;
    directory_->entries[Directory::indexOf(type.hash, probe)] = {type.hash,
                                                                 compactAddress(record) - compactAddress(directory_)};
  }

  Bytes content() const { return {reinterpret_cast<const uint8_t*>(directory_), top_}; }

 private:
  void* allocate(size_t bytes) {
    bytes = alignUp(bytes, kObjectAlignment);
    if (bytes > static_cast<size_t>(region_.end - top_)) fatal("{} would exceed {} MB", kFileName, kLargestSize / kMB);
    return std::exchange(top_, top_ + bytes);
  }

  Region region_;
  uint8_t* top_;
  Directory* directory_ = nullptr;
  uint32_t count_ = 0;
};

}  // namespace

void openClasses() {
  if (flags.BytecodeVerificationLocal) return logNotUsed(kFileName, "the JDK's classes are to be checked");
  std::optional<ImageFile> file =
      ImageFile::open(kFileName, ImageFile::Check::kHeaderOnly, reinterpret_cast<void*>(kAddress));
  if (!file) return;
  if (file->content().size() < sizeof(Directory)) return logNotUsed(kFileName, "it is damaged");
  // Never unmapped: classes point into it.
  static const auto* const kept = new ImageFile(std::move(*file));
  content = kept->content();
  findPreparedClass = find;
  log(LogTag::kCds, "{} used", kFileName);
}

Result<std::string> writeClasses(Thread& thread) {
  std::string error;
  const std::optional<archive::MappedFile> list = archive::MappedFile::open(pathInHome(kListName), error);
  if (!list) return fmt::format("Cannot read {}: {}", pathInHome(kListName), error);
  const Region region = reserveRegion(kLargestSize, {kAddress, kAddress + kLargestSize});
  if (reinterpret_cast<uintptr_t>(region.begin) != kAddress)
    return fmt::format("The address of {} is taken", kFileName);

  const Value javaLoader =
      SIPHON_TRY(callStatic(thread, "jdk/internal/loader/ClassLoaders", "appClassLoader", "()Ljava/lang/ClassLoader;"));
  ClassLoader& loader = loaderOf(javaLoader.asObject());
  Builder builder(region);
  for (std::string_view names(reinterpret_cast<const char*>(list->bytes().data()), list->bytes().size());
       !names.empty();) {
    // A list that is older than the JDK may name classes that have gone.
    const Class* type = loadClass(thread, loader, takeUntil(names, '\n')).valueOrDefault();
    thread.takeException();
    if (type != nullptr && liesInModuleImage(type->bytes)) builder.add(*type);
  }
  return ImageFile::write(kFileName, ImageFile::Check::kHeaderOnly, builder.content());
}

}  // namespace siphon::image
