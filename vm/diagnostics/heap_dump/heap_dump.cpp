#include "vm/diagnostics/heap_dump/heap_dump.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <optional>

#include "vm/base/clock.h"
#include "vm/diagnostics/heap_dump/draft_file.h"
#include "vm/diagnostics/heap_dump/heap_encoder.h"
#include "vm/diagnostics/process_copy.h"
#include "vm/heap/heap_pause.h"
#include "vm/thread/vm_mutex.h"

namespace siphon {
namespace {

/// One dump at a time, so that there is at most one copy of the heap.
constinit std::mutex dumpMutex;

/// Returns a value of errno, or 0.
int writeFile(HeapEncoder& encoder, int descriptor, int gzipLevel) {
  const std::string mode = gzipLevel == 0 ? "wT" : fmt::format("w{}", gzipLevel);
  gzFile file = gzdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), mode.c_str());
  if (file == nullptr) return errno;
  int error = 0;
  auto check = [&](bool succeeded) {
    if (!succeeded && error == 0) error = errno != 0 ? errno : EIO;
  };
  encoder.write([&](std::span<const uint8_t> bytes) {
    if (error == 0) check(gzfwrite(bytes.data(), 1, bytes.size(), file) == bytes.size());
  });
  check(gzclose(file) == Z_OK);
  return error;
}

int writeAndPublish(Thread& thread, const HeapDumpRequest& request, DraftFile& file) {
  ProcessCopy copy;
  std::optional<int> outcomeInPause;
  inHeapPause(thread, "HeapDumper", request.liveOnly ? GcCause::kHeapDump : GcCause::kNone, [&] {
    HeapEncoder encoder;
    auto write = [&] { return writeFile(encoder, file.descriptor(), request.gzipLevel); };
    if (!request.keepStopped && ProcessCopy::isAffordable() && copy.start(file.descriptor(), write)) return;
    const int error = write();
    outcomeInPause = error != 0 ? error : file.publish();  // Before another thread can end the process.
  });
  if (outcomeInPause) return *outcomeInPause;
  const StateScope blocked(thread, ThreadState::kBlocked);
  const int error = copy.finish();
  return error != 0 ? error : file.publish();
}

}  // namespace

HeapDumpOutcome dumpHeap(Thread& thread, const HeapDumpRequest& request) {
  const VmLock lock(thread, dumpMutex);
  const int64_t startNanos = monotonicNanos();
  std::optional<DraftFile> file(request.path);
  // Making and removing a file can wait for the disk.
  auto whileBlocked = [&](auto action) {
    const StateScope blocked(thread, ThreadState::kBlocked);
    return action();
  };
  if (const int error = whileBlocked([&] { return file->create(); })) {
    return {error, fmt::format("Unable to create {}: {}\n", request.path, std::strerror(error))};
  }
  if (const int error = writeAndPublish(thread, request, *file)) {
    whileBlocked([&] { file.reset(); });
    return {error, fmt::format("Unable to write {}: {}\n", request.path, std::strerror(error))};
  }
  return {0, fmt::format("Heap dump file created [{} bytes in {:.3f} secs]\n", file->size(),
                         static_cast<double>(monotonicNanos() - startNanos) / kNanosPerSecond)};
}

std::string announceHeapDump(const HeapDumpRequest& request) {
  return fmt::format("Dumping heap to {} ...\n", request.path);
}

}  // namespace siphon
