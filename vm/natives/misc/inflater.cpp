// Most classes in a jar are one deflate block, which the library hands over whole. libdeflate inflates that three times
// as fast as zlib. Anything else, and anything wrong, is left to the library's own native method.
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>

#include "vm/base/checksum.h"
#include "vm/natives/jni/native_call.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/libraries.h"
#include "vm/natives/native_table.h"

namespace siphon {
namespace {

/// The thread does not stop for safepoints meanwhile.
constexpr size_t kMaxOutput = 256 * kKB;

/// The slots of Inflater.inflateBytesBytes().
enum Slot : uint8_t { kStream = 1, kInput = 3, kOutput = 6 };

/// An array, an offset and a length, which the library has checked.
std::span<uint8_t> rangeAt(const Value* slots) {
  return {static_cast<Array*>(slots[0].asObject())->data<uint8_t>() + slots[1].asInt(),
          static_cast<size_t>(slots[2].asInt())};
}

/// Whether it starts with a last block that has codes of its own, and none for the symbols that only libdeflate
/// accepts.
bool isPlainLastBlock(Bytes input) {
  constexpr int kLastAndDynamic = 0b101;
  constexpr int kMaxCount = 29;  // Of HLIT and HDIST; RFC 1951, 3.2.7.
  return input.size() > 2 && (input[0] & 7) == kLastAndDynamic && input[0] >> 3 <= kMaxCount &&
         (input[1] & 31) <= kMaxCount;
}

/// The bytes read and written, as Inflater wants them. Changes no byte of `output` but those.
std::optional<uint64_t> inflateWhole(Bytes input, std::span<uint8_t> output) {
  constexpr int kWrittenShift = 31;
  constexpr uint64_t kFinished = uint64_t{1} << 62;
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  const size_t room = std::min(output.size(), kMaxOutput);
  const auto buffer = std::make_unique_for_overwrite<uint8_t[]>(room);
  size_t read = 0;
  size_t written = 0;
  if (decompressor == nullptr ||
      libdeflate_deflate_decompress_ex(decompressor.get(), input.data(), input.size(), buffer.get(), room, &read,
                                       &written) != LIBDEFLATE_SUCCESS) {
    return std::nullopt;
  }
  std::memcpy(output.data(), buffer.get(), written);
  return read | written << kWrittenShift | kFinished;
}

/// Gives the library's zlib an empty last block, so that later calls find the stream at its end.
void endStream(Thread& thread, jlong stream) {
  using InflateBuffers = jlong(JNIEnv*, jobject, jlong, const uint8_t*, jint, uint8_t*, jint);
  static std::atomic<void*> function = nullptr;
  if (function == nullptr)
    function = findInJdkLibrary(thread, "zip", "Java_java_util_zip_Inflater_inflateBufferBuffer");
  constexpr uint8_t kEmptyBlock[] = {3, 0};
  uint8_t nothing = 0;
  reinterpret_cast<InflateBuffers*>(function.load())(jniEnvOf(thread), nullptr, stream, kEmptyBlock,
                                                     sizeof(kEmptyBlock), &nothing, 0);
}

Value inflateBytes(Thread& thread, Value* arguments, Method& method) {
  const auto& stream = *reinterpret_cast<const z_stream*>(arguments[kStream].bits);
  // A stream with a zlib header starts with a checksum of 1.
  const bool isRawAndFresh = stream.total_in == 0 && stream.adler == 0;
  const Bytes input = rangeAt(&arguments[kInput]);
  if (isRawAndFresh && isPlainLastBlock(input)) {
    if (const std::optional<uint64_t> result = inflateWhole(input, rangeAt(&arguments[kOutput]))) {
      endStream(thread, arguments[kStream].asLong());
      return {*result};
    }
  }
  return callJniMethod(thread, arguments, method);
}

constexpr BuiltinNative kInflater[] = {{"inflateBytesBytes", "(J[BII[BII)J", inflateBytes}};
constexpr BuiltinClass kClasses[] = {{"java/util/zip/Inflater", kInflater}};

}  // namespace

std::span<const BuiltinClass> inflaterBuiltins() { return kClasses; }

}  // namespace siphon
