// Most classes in a jar are one deflate block, which the library hands over whole. libdeflate inflates that three times
// as fast as zlib, but only all at once, so the output waits here until it is asked for. Any other stream, and any that
// is wrong, is left to the library's own native methods.
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "vm/base/checksum.h"
#include "vm/natives/jni/native_call.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/libraries.h"
#include "vm/natives/native_table.h"

namespace siphon {
namespace {

/// Above the largest entry that ZipFile reads whole. The thread does not stop for safepoints while it inflates.
constexpr size_t kMaxOutput = 96 * kKB;

/// A stream that has been inflated. It hangs on z_stream::opaque, which the library's allocator does not use.
struct Inflated {
  /// Input is taken with the output, and its last byte only with the last of that, so no more is asked for meanwhile.
  size_t inputLeft;
  std::span<const uint8_t> outputLeft;
  uint8_t output[kMaxOutput];
};

z_stream& streamAt(Value address) { return *reinterpret_cast<z_stream*>(address.bits); }

/// Whether it starts with a last block that has codes of its own, which zlib accepts. libdeflate is more lenient about
/// codes, and about nothing else.
bool isPlainLastBlock(Bytes input) {
  constexpr int kLastAndDynamic = 0b101;  // RFC 1951, 3.2.3.
  constexpr int kAfterBlockHeader = 256;  // In z_stream::data_type.
  z_stream probe{};
  if (input.empty() || (input[0] & 7) != kLastAndDynamic || inflateInit2(&probe, -MAX_WBITS) != Z_OK) return false;
  uint8_t nothing = 0;
  probe.next_in = const_cast<uint8_t*>(input.data());
  probe.avail_in = input.size();
  probe.next_out = &nothing;
  const bool isSound = ::inflate(&probe, Z_TREES) == Z_OK && (probe.data_type & kAfterBlockHeader) != 0;
  inflateEnd(&probe);
  return isSound;
}

Inflated* inflateWhole(Bytes input) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  auto inflated = std::make_unique_for_overwrite<Inflated>();
  size_t size = 0;
  if (decompressor == nullptr ||
      libdeflate_deflate_decompress_ex(decompressor.get(), input.data(), input.size(), inflated->output, kMaxOutput,
                                       &inflated->inputLeft, &size) != LIBDEFLATE_SUCCESS) {
    return nullptr;
  }
  inflated->outputLeft = {inflated->output, size};
  return inflated.release();
}

void dropInflated(z_stream& stream) { delete static_cast<Inflated*>(std::exchange(stream.opaque, nullptr)); }

/// Gives the library's zlib an empty last block, so that later calls find the stream at its end. Objects may move.
void endStream(Thread& thread, z_stream& stream) {
  using InflateBuffers = jlong(JNIEnv*, jobject, z_stream*, const uint8_t*, jint, uint8_t*, jint);
  static constinit std::atomic<void*> function = nullptr;
  if (function == nullptr)
    function = findInJdkLibrary(thread, "zip", "Java_java_util_zip_Inflater_inflateBufferBuffer");
  constexpr uint8_t kEmptyBlock[] = {3, 0};
  uint8_t nothing = 0;
  dropInflated(stream);
  reinterpret_cast<InflateBuffers*>(function.load())(jniEnvOf(thread), nullptr, &stream, kEmptyBlock,
                                                     sizeof(kEmptyBlock), &nothing, 0);
}

enum class Memory : uint8_t { kArray, kBuffer };

/// Three slots, which the library has checked: an array and an offset or else an address, and a length.
template <Memory kMemory>
std::span<uint8_t> rangeAt(const Value* slots) {
  uint8_t* start = kMemory == Memory::kBuffer
                       ? reinterpret_cast<uint8_t*>(slots[0].bits)
                       : static_cast<Array*>(slots[0].asObject())->data<uint8_t>() + slots[1].asInt();
  return {start, static_cast<size_t>(slots[2].asInt())};
}

template <Memory kInput, Memory kOutput>
Value inflate(Thread& thread, Value* arguments, Method& method) {
  z_stream& stream = streamAt(arguments[1]);
  const Bytes input = rangeAt<kInput>(&arguments[3]);
  // A stream with a zlib header starts with a checksum of 1.
  const bool isRawAndFresh = stream.opaque == nullptr && stream.total_in == 0 && stream.adler == 0;
  if (kInput == Memory::kArray && isRawAndFresh && isPlainLastBlock(input)) stream.opaque = inflateWhole(input);
  if (stream.opaque == nullptr) return callJniMethod(thread, arguments, method);

  auto& inflated = *static_cast<Inflated*>(stream.opaque);
  const std::span<uint8_t> output = rangeAt<kOutput>(&arguments[6]);
  const uint64_t written = std::min(output.size(), inflated.outputLeft.size());
  std::copy_n(inflated.outputLeft.begin(), written, output.begin());
  const size_t share = written == inflated.outputLeft.size()
                           ? inflated.inputLeft
                           : inflated.inputLeft * written / inflated.outputLeft.size();
  const uint64_t read = std::min(input.size(), share);
  inflated.outputLeft = inflated.outputLeft.subspan(written);
  inflated.inputLeft -= read;
  const bool isFinished = inflated.inputLeft == 0;
  if (isFinished) endStream(thread, stream);
  constexpr int kWrittenShift = 31;
  constexpr int kFinishedShift = 62;
  return {read | written << kWrittenShift | (isFinished ? uint64_t{1} << kFinishedShift : 0)};
}

Value resetOrEnd(Thread& thread, Value* arguments, Method& method) {
  dropInflated(streamAt(arguments[0]));
  return callJniMethod(thread, arguments, method);
}

constexpr BuiltinNative kInflater[] = {
    {"inflateBytesBytes", "(J[BII[BII)J", inflate<Memory::kArray, Memory::kArray>},
    {"inflateBytesBuffer", "(J[BIIJI)J", inflate<Memory::kArray, Memory::kBuffer>},
    {"inflateBufferBytes", "(JJI[BII)J", inflate<Memory::kBuffer, Memory::kArray>},
    {"inflateBufferBuffer", "(JJIJI)J", inflate<Memory::kBuffer, Memory::kBuffer>},
    {"reset", "(J)V", resetOrEnd},
    {"end", "(J)V", resetOrEnd},
};
constexpr BuiltinClass kClasses[] = {{"java/util/zip/Inflater", kInflater}};

}  // namespace

std::span<const BuiltinClass> inflaterBuiltins() { return kClasses; }

}  // namespace siphon
