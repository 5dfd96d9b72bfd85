// jdk.internal.perf.Perf: the library's own counters, and the counter files of other VMs for the JDK's monitoring
// tools.
#include <fcntl.h>
#include <pwd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "vm/base/statistics.h"
#include "vm/natives/native_table.h"
#include "vm/object/java_string.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/library_access.h"

namespace siphon {
namespace {

constexpr int32_t kReadOnly = 0;

constinit LibraryClass directByteBuffer("java/nio/DirectByteBuffer");
constinit LibraryField addressField("java/nio/Buffer", "address");
constinit LibraryField capacityField("java/nio/Buffer", "capacity");

Result<Object*> wrap(Thread& thread, void* memory, size_t size) {
  return construct(thread, *SIPHON_TRY(directByteBuffer.load(thread)), "(JI)V",
                   {reinterpret_cast<int64_t>(memory), static_cast<int32_t>(size)});
}

/// The library's counters are kept in private memory: the counter file holds only the VM's.
Result<Object*> createCounter(Thread& thread, const Object* name, const void* initial, size_t initialSize,
                              size_t size) {
  if (name == nullptr) return throwNullPointer(thread);
  void* memory = std::calloc(1, size);
  if (memory == nullptr) return throwNew(thread, KnownClass::kOutOfMemoryError);
  std::memcpy(memory, initial, std::min(initialSize, size));
  return wrap(thread, memory, size);
}

Result<Object*> createLong(Thread& thread, Object* /*self*/, Object* name, int32_t /*variability*/, int32_t /*units*/,
                           int64_t value) {
  return createCounter(thread, name, &value, sizeof value, sizeof value);
}

Result<Object*> createByteArray(Thread& thread, Object* /*self*/, Object* name, int32_t /*variability*/,
                                int32_t /*units*/, Array* value, int32_t maxLength) {
  if (value == nullptr) return throwNullPointer(thread);
  return createCounter(thread, name, value->data<char>(), value->length(), static_cast<size_t>(maxLength) + 1);
}

/// Empty if there is no such process.
std::string ownerOf(int32_t pid) {
  struct stat process{};
  if (stat(fmt::format("/proc/{}", pid).c_str(), &process) != 0) return {};
  char texts[4096];
  passwd entry{};
  passwd* found = nullptr;
  getpwuid_r(process.st_uid, &entry, texts, sizeof texts, &found);
  return found != nullptr ? found->pw_name : "";
}

std::span<char> mapCounterFile(const std::string& user, int32_t pid) {
  const std::string path = fmt::format("/tmp/hsperfdata_{}/{}", user.empty() ? ownerOf(pid) : user, pid);
  const int file = open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return {};
  struct stat status{};
  fstat(file, &status);
  void* memory = mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, file, 0);
  close(file);
  return memory != MAP_FAILED ? std::span(static_cast<char*>(memory), status.st_size) : std::span<char>();
}

Result<Object*> attach(Thread& thread, Object* /*self*/, String* user, int32_t pid, int32_t mode) {
  if (mode != kReadOnly && pid != 0) {
    return throwNew(thread, KnownClass::kIllegalArgumentException, "Unsupported access mode");
  }
  const std::string userName = user != nullptr ? user->toUtf8() : "";
  std::span<char> file;
  {
    StateScope outside(thread, ThreadState::kInNative);
    file = mapCounterFile(userName, pid != 0 ? pid : getpid());
  }
  if (file.empty()) return throwNew(thread, KnownClass::kIllegalArgumentException, "Process not found");
  return wrap(thread, file.data(), file.size());
}

void detach(Thread& /*thread*/, Object* /*self*/, Object* buffer) {
  munmap(addressField.get<void*>(buffer), capacityField.get<int32_t>(buffer));
}

int64_t highResCounter(Thread& /*thread*/) { return statistics.uptimeNanos(); }
int64_t highResFrequency(Thread& /*thread*/) { return kNanosPerSecond; }

constexpr BuiltinNative kPerf[] = {
    {"registerNatives", "()V", doNothing},
    {"createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", builtin<createLong>},
    {"createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", builtin<createByteArray>},
    {"attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", builtin<attach>},
    {"detach", "(Ljava/nio/ByteBuffer;)V", builtin<detach>},
    {"highResCounter", "()J", builtin<highResCounter>},
    {"highResFrequency", "()J", builtin<highResFrequency>},
};

constexpr BuiltinClass kClasses[] = {{"jdk/internal/perf/Perf", kPerf}};

}  // namespace

std::span<const BuiltinClass> perfBuiltins() { return kClasses; }

}  // namespace siphon
