#include "formats/archive/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace siphon::archive {

void MappedFile::Unmap::operator()(uint8_t* start) const { munmap(start, size); }

std::optional<MappedFile> MappedFile::open(const std::string& path, std::string& error, void* preferredAddress) {
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  std::optional<MappedFile> file = map(descriptor, error, preferredAddress);
  if (descriptor >= 0) close(descriptor);
  return file;
}

std::optional<MappedFile> MappedFile::map(int descriptor, std::string& error, void* preferredAddress) {
  struct stat status{};
  std::optional<MappedFile> file;
  if (descriptor < 0 || fstat(descriptor, &status) != 0) {
    error = std::generic_category().message(errno);
  } else if (!S_ISREG(status.st_mode)) {
    error = "Not a regular file";
  } else {
    const auto size = static_cast<size_t>(status.st_size);
    void* start = size == 0 ? nullptr : mmap(preferredAddress, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start == MAP_FAILED) {
      error = std::generic_category().message(errno);
    } else {
      const int64_t modified = status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1'000'000;
      file = MappedFile(static_cast<uint8_t*>(start), size, modified);
    }
  }
  return file;
}

}  // namespace siphon::archive
