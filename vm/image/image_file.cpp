#include "vm/image/image_file.h"

#include "vm/base/bits.h"
#include "vm/base/log.h"
#include "vm/image/image_store.h"
#include "vm/runtime/vm_options.h"

namespace siphon::image {
namespace {

constexpr uint64_t kMagic = 0x4D49'4E4F'4850'4953;  // SIPHONIM

constexpr std::string_view kOtherJdk = "it was made for another build of the JDK";
constexpr std::string_view kAddressIsTaken = "its address is taken";

struct Header {
  uint64_t magic;
  uint64_t vmBuild;
  uint64_t jdkBuild;
  uint64_t contentSize;
  uint64_t contentChecksum;
  uint64_t unused[3];
};
static_assert(sizeof(Header) == ImageFile::kHeaderSize);

uint64_t contentChecksum(Bytes content, ImageFile::Check check) {
  return check == ImageFile::Check::kWhole ? checksum(content) : 0;
}

/// Empty if the file can be used.
std::string_view findFault(Bytes file, ImageFile::Check check, const void* address) {
  if (file.size() < sizeof(Header)) return "it is truncated";
  const auto& header = *reinterpret_cast<const Header*>(file.data());
  const Bytes content = file.subspan(sizeof(Header));
  if (header.magic != kMagic) return "it is not an image";
  if (header.vmBuild != vmBuild()) return "it was made by another build of the VM";
  if (header.jdkBuild != jdkBuild()) return kOtherJdk;
  if (header.contentSize > content.size()) return "it is truncated";
  if (header.contentSize < content.size() || header.contentChecksum != contentChecksum(content, check)) {
    return "it is damaged";
  }
  return address != nullptr && file.data() != address ? kAddressIsTaken : "";
}

/// The kernel caches a file in pieces as large as the writes that made it, and maps a whole piece at a fault. One large
/// write would add megabytes to the resident size of every VM.
bool writeInPieces(const File& file, Bytes content) {
  constexpr size_t kPiece = 64 * kKB;
  for (size_t done = 0; done < content.size(); done += kPiece) {
    if (!file.write(content.subspan(done, std::min(kPiece, content.size() - done)))) return false;
  }
  return true;
}

}  // namespace

void logNotUsed(std::string_view name, std::string_view reason) { log(LogTag::kCds, "{} not used: {}", name, reason); }

std::optional<ImageFile> ImageFile::open(std::string_view name, Check check, void* address) {
  if (vmOptions().sharing != VmOptions::Sharing::kOn) {
    logNotUsed(name, "-Xshare turns it off");
    return std::nullopt;
  }
  std::string fault;
  if (const File stored = readStored(name, fault)) {
    std::optional<archive::MappedFile> file = archive::MappedFile::map(stored.descriptor(), fault, address);
    if (file) fault = findFault(file->bytes(), check, address);
    if (file && fault.empty()) return ImageFile(std::move(*file));
  }
  logNotUsed(name, fault);
  if (fault == kOtherJdk && !isStoredInUserCache()) {
    switchToUserCache();
    return open(name, check, address);
  }
  if (fault != kAddressIsTaken) repairStored(name);
  return std::nullopt;
}

std::string ImageFile::write(std::string_view name, Check check, Bytes content) {
  const Header header{kMagic, vmBuild(), jdkBuild(), content.size(), contentChecksum(content, check), {}};
  const auto writeAll = [&](const File& file) {
    return file.write({reinterpret_cast<const uint8_t*>(&header), sizeof(header)}) && writeInPieces(file, content);
  };
  std::string fault;
  return replaceStored(name, writeAll, fault) ? "" : fmt::format("Cannot write {}: {}", name, fault);
}

}  // namespace siphon::image
