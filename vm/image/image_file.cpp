#include "vm/image/image_file.h"

#include <elf.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "vm/base/bits.h"
#include "vm/base/log.h"
#include "vm/runtime/loader/boot_class_path.h"
#include "vm/runtime/vm_options.h"

/// The linker's name for the start of the library.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;

namespace siphon::image {
namespace {

constexpr uint64_t kMagic = 0x4D49'4E4F'4850'4953;  // SIPHONIM

struct Header {
  uint64_t magic;
  uint64_t vmBuild;
  uint64_t jdkBuild;
  uint64_t contentSize;
  uint64_t contentChecksum;
  uint64_t unused[3];
};
static_assert(sizeof(Header) == ImageFile::kHeaderSize);

/// Of the library's notes, which hold the linker's hash of all its code and data.
uint64_t vmBuild() {
  const auto* start = reinterpret_cast<const uint8_t*>(&__ehdr_start);
  const std::span segments(reinterpret_cast<const Elf64_Phdr*>(start + __ehdr_start.e_phoff), __ehdr_start.e_phnum);
  uint64_t build = 0;
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type == PT_NOTE) build = checksum({start + segment.p_vaddr, segment.p_filesz}, build);
  }
  return build;
}

/// Of the size and time of lib/modules, and of the start of its index.
uint64_t jdkBuild() {
  const Bytes modules = moduleImageBytes();
  const uint64_t sizeAndTime = modules.size() * 0x9E37'79B9'7F4A'7C15 + moduleImageModifiedMillis();
  return checksum(modules.first(std::min(modules.size(), kPageSize)), sizeAndTime);
}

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
  if (header.jdkBuild != jdkBuild()) return "it was made for another build of the JDK";
  if (header.contentSize > content.size()) return "it is truncated";
  if (header.contentSize < content.size() || header.contentChecksum != contentChecksum(content, check)) {
    return "it is damaged";
  }
  return address != nullptr && file.data() != address ? "its address is taken" : "";
}

/// The kernel caches a file in pieces as large as the writes that made it, and maps a whole piece at a fault. One large
/// write would add megabytes to the resident size of every VM.
bool writeInPieces(std::FILE* file, Bytes content) {
  constexpr size_t kPiece = 64 * kKB;
  for (size_t done = 0; done < content.size(); done += kPiece) {
    if (std::fwrite(&content[done], std::min(kPiece, content.size() - done), 1, file) != 1) return false;
  }
  return true;
}

}  // namespace

uint64_t buildIdentity() { return checksum(vmBuild(), jdkBuild()); }

std::string imagePath(std::string_view name) { return fmt::format("{}/lib/server/{}", vmOptions().javaHome, name); }

void logNotUsed(std::string_view name, std::string_view reason) { log(LogTag::kCds, "{} not used: {}", name, reason); }

std::optional<ImageFile> ImageFile::open(std::string_view name, Check check, void* address) {
  if (vmOptions().sharing != VmOptions::Sharing::kOn) {
    logNotUsed(name, "-Xshare turns it off");
    return std::nullopt;
  }
  std::string fault;
  std::optional<archive::MappedFile> file = archive::MappedFile::open(imagePath(name), fault, address);
  if (file) fault = findFault(file->bytes(), check, address);
  if (file && fault.empty()) return ImageFile(std::move(*file));
  logNotUsed(name, fault);
  return std::nullopt;
}

std::string ImageFile::write(std::string_view name, Check check, Bytes content) {
  const Header header{kMagic, vmBuild(), jdkBuild(), content.size(), contentChecksum(content, check), {}};
  // Running VMs have the old file mapped.
  const std::string path = imagePath(name);
  const std::string draft = fmt::format("{}.{}", path, getpid());
  std::FILE* file = std::fopen(draft.c_str(), "wbxe");
  if (file != nullptr) {
    const bool written = std::fwrite(&header, sizeof(header), 1, file) == 1 && writeInPieces(file, content);
    if (std::fclose(file) == 0 && written && std::rename(draft.c_str(), path.c_str()) == 0) return {};
  }
  std::string failure = fmt::format("Cannot write {}: {}", path, std::strerror(errno));
  if (file != nullptr) unlink(draft.c_str());
  return failure;
}

}  // namespace siphon::image
