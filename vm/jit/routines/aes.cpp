#include <algorithm>
#include <bit>

#include "vm/jit/routines/cipher_blocks.h"
#include "vm/jit/routines/ciphers.h"
#include "vm/runtime/library_access.h"

namespace siphon::jit::routines {
namespace {

constexpr std::string_view kAes = "com/sun/crypto/provider/AESCrypt";
constexpr std::string_view kCounterMode = "com/sun/crypto/provider/CounterMode";

constinit LibraryField roundKeys(kAes, "K");
constinit LibraryField embeddedCipher("com/sun/crypto/provider/FeedbackCipher", "embeddedCipher");
constinit LibraryField previousBlock("com/sun/crypto/provider/CipherBlockChaining", "r");
constinit LibraryField counterBlock(kCounterMode, "counter");
constinit LibraryField keyStream(kCounterMode, "encryptedCounter");
constinit LibraryField keyStreamUsed(kCounterMode, "used");

template <Direction kDirection>
class Aes {
 public:
  /// Java holds a round key as four big-endian words, and for decryption the last key first.
  SIPHON_AVX2 explicit Aes(const Array& schedule)
      : rounds_(std::clamp(schedule.length() / 4 - 1, kMinRounds, kMaxRounds)) {
    for (int round = 0; round <= rounds_; round++) {
      int i = kDirection == Direction::kEncrypt ? round : round == rounds_ ? 0 : round + 1;
      keys_[round] = reordered(loadBlocks<Block>(schedule.data<uint8_t>() + i * kBlockSize),
                               Block{0x0405060700010203, 0x0C0D0E0F08090A0B});
    }
  }

  /// Sends `count` blocks through the cipher. `mode` says what goes in for a block's index, and takes what comes out.
  template <typename Mode>
  SIPHON_AVX2 void run(Mode mode, int64_t count) const {
    int64_t done = takesBlockPairs() ? inBatches<BlockPair, 8>(mode, 0, count) : 0;
    inBatches<Block, 1>(mode, inBatches<Block, 8>(mode, done, count), count);
  }

  /// A batch is long enough to hide the latency of a round. Returns the index after the last whole one.
  template <typename Vector, int kVectors, typename Mode>
  [[gnu::always_inline]] SIPHON_AVX2 int64_t inBatches(Mode mode, int64_t index, int64_t end) const {
    constexpr int64_t kStep = sizeof(Vector) / kBlockSize;
    for (; index + kVectors * kStep <= end; index += kVectors * kStep) {
      Vector batch[kVectors];
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; i++) batch[i] = mode.template input<Vector>(index + i * kStep) ^ key<Vector>(0);
      for (int round = 1; round < rounds_; round++) {
#pragma GCC unroll 8
        for (Vector& blocks : batch) blocks = afterRound(blocks, key<Vector>(round));
      }
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; i++) mode.output(index + i * kStep, afterLastRound(batch[i], key<Vector>(rounds_)));
    }
    return index;
  }

 private:
  static constexpr int kMinRounds = 10;
  static constexpr int kMaxRounds = 14;

  template <typename Vector>
  SIPHON_AVX2 Vector key(int round) const {
    return inEachBlock<Vector>(keys_[round]);
  }

  template <typename Vector>
  SIPHON_AVX2 static Vector afterRound(Vector blocks, Vector key) {
    if constexpr (kDirection == Direction::kEncrypt) asm("vaesenc %1, %0, %0" : "+x"(blocks) : "x"(key));
    if constexpr (kDirection == Direction::kDecrypt) asm("vaesdec %1, %0, %0" : "+x"(blocks) : "x"(key));
    return blocks;
  }

  template <typename Vector>
  SIPHON_AVX2 static Vector afterLastRound(Vector blocks, Vector key) {
    if constexpr (kDirection == Direction::kEncrypt) asm("vaesenclast %1, %0, %0" : "+x"(blocks) : "x"(key));
    if constexpr (kDirection == Direction::kDecrypt) asm("vaesdeclast %1, %0, %0" : "+x"(blocks) : "x"(key));
    return blocks;
  }

  int rounds_;
  Block keys_[kMaxRounds + 1];
};

/// Each block by itself. The other modes are built on it.
struct CodeBook {
  template <typename Vector>
  SIPHON_AVX2 Vector input(int64_t index) const {
    return loadBlocks<Vector>(in + index * kBlockSize);
  }
  template <typename Vector>
  SIPHON_AVX2 void output(int64_t index, Vector blocks) const {
    storeBlocks(out + index * kBlockSize, blocks);
  }

  const uint8_t* in;
  uint8_t* out;
};

/// Only for one block at a time.
struct ChainedEncryption {
  template <typename Vector>
  SIPHON_AVX2 Block input(int64_t index) const {
    return text.input<Block>(index) ^ previous;
  }
  SIPHON_AVX2 void output(int64_t index, Block block) { text.output(index, previous = block); }

  CodeBook text;
  Block previous;
};

/// `previous` is the block before the first one, and those after it follow it in memory.
struct ChainedDecryption {
  template <typename Vector>
  SIPHON_AVX2 Vector input(int64_t index) const {
    return text.input<Vector>(index);
  }
  template <typename Vector>
  SIPHON_AVX2 void output(int64_t index, Vector blocks) const {
    text.output(index, blocks ^ loadBlocks<Vector>(previous + index * kBlockSize));
  }

  CodeBook text;
  const uint8_t* previous;
};

/// For a run in which the lower half of the counter does not overflow.
struct Counter {
  template <typename Vector>
  SIPHON_AVX2 Vector input(int64_t index) const {
    Vector counters = inEachBlock<Vector>(first + Block{index, 0});
    if constexpr (sizeof(Vector) > kBlockSize) counters += Vector{0, 0, 1, 0};
    return byteReversed(counters);
  }
  template <typename Vector>
  SIPHON_AVX2 void output(int64_t index, Vector blocks) const {
    text.output(index, blocks ^ text.input<Vector>(index));
  }

  CodeBook text;
  Block first;
};

/// The arguments of a mode's method.
struct Job {
  Job(const Object* mode, const Array* in, int32_t inIndex, int32_t length, Array* out, int32_t outIndex) {
    const Object* cipher = embeddedCipher.getObject(mode);
    // A batch is read before it is written, which shows if the output runs ahead of the input.
    bool overtakes = in == out && outIndex > inIndex && outIndex - inIndex < length;
    if (cipher->type()->name != kAes || !holdsRange(in, inIndex, length) || !holdsRange(out, outIndex, length) ||
        overtakes)
      return;
    schedule = roundKeys.getObject<Array>(cipher);
    text = {in->data<uint8_t>() + inIndex, out->data<uint8_t>() + outIndex};
  }

  /// Null if the job is left to Java.
  const Array* schedule = nullptr;
  CodeBook text{};
};

/// Advances the big-endian `counter`.
SIPHON_AVX2 void runCounter(const Aes<Direction::kEncrypt>& aes, uint8_t* counter, CodeBook text, int64_t blocks) {
  auto value = std::bit_cast<__uint128_t>(byteReversed(loadBlocks<Block>(counter)));
  while (blocks > 0) {
    auto count = static_cast<int64_t>(std::min<uint64_t>(blocks - 1, ~static_cast<uint64_t>(value))) + 1;
    aes.run(Counter{text, std::bit_cast<Block>(value)}, count);
    text = {text.in + count * kBlockSize, text.out + count * kBlockSize};
    value += count;
    blocks -= count;
  }
  storeBlocks(counter, byteReversed(std::bit_cast<Block>(value)));
}

template <Direction kDirection, typename Mode>
SIPHON_AVX2 void runSingly(const Array& schedule, Mode mode, int64_t count) {
  Aes<kDirection>(schedule).template inBatches<Block, 1>(mode, 0, count);
}

}  // namespace

bool hasCipherInstructions() { return __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul"); }

template <Direction kDirection>
int32_t aesBlock(Object* cipher, const Array* in, int32_t inIndex, Array* out, int32_t outIndex) {
  const Array* schedule = roundKeys.getObject<Array>(cipher);
  if (schedule == nullptr || !holdsRange(in, inIndex, kBlockSize) || !holdsRange(out, outIndex, kBlockSize))
    return kRefused;
  runSingly<kDirection>(*schedule, CodeBook{in->data<uint8_t>() + inIndex, out->data<uint8_t>() + outIndex}, 1);
  return 0;
}

template <Direction kDirection>
int32_t aesCodeBook(Object* mode, const Array* in, int32_t inIndex, int32_t length, Array* out, int32_t outIndex) {
  Job job(mode, in, inIndex, length, out, outIndex);
  if (job.schedule == nullptr) return kRefused;
  Aes<kDirection>(*job.schedule).run(job.text, length / kBlockSize);
  return length;
}

int32_t aesEncryptChained(Object* mode, const Array* in, int32_t inIndex, int32_t length, Array* out,
                          int32_t outIndex) {
  Job job(mode, in, inIndex, length, out, outIndex);
  if (job.schedule == nullptr || length == 0 || length % kBlockSize != 0) return kRefused;
  uint8_t* previous = previousBlock.getObject<Array>(mode)->data<uint8_t>();
  runSingly<Direction::kEncrypt>(*job.schedule, ChainedEncryption{job.text, loadBlocks<Block>(previous)},
                                 length / kBlockSize);
  std::copy_n(job.text.out + length - kBlockSize, kBlockSize, previous);
  return length;
}

int32_t aesDecryptChained(Object* mode, const Array* in, int32_t inIndex, int32_t length, Array* out,
                          int32_t outIndex) {
  Job job(mode, in, inIndex, length, out, outIndex);
  bool overlaps = in == out && std::abs(int64_t{outIndex} - inIndex) < length;
  if (job.schedule == nullptr || length == 0 || length % kBlockSize != 0 || overlaps) return kRefused;
  uint8_t* previous = previousBlock.getObject<Array>(mode)->data<uint8_t>();
  Aes<Direction::kDecrypt> aes(*job.schedule);
  aes.run(ChainedDecryption{job.text, previous}, 1);
  aes.run(ChainedDecryption{{job.text.in + kBlockSize, job.text.out + kBlockSize}, job.text.in},
          length / kBlockSize - 1);
  std::copy_n(job.text.in + length - kBlockSize, kBlockSize, previous);
  return length;
}

int32_t aesCounter(Object* mode, const Array* in, int32_t inIndex, int32_t length, Array* out, int32_t outIndex) {
  Job job(mode, in, inIndex, length, out, outIndex);
  if (job.schedule == nullptr) return kRefused;
  uint8_t* counter = counterBlock.getObject<Array>(mode)->data<uint8_t>();
  uint8_t* stream = keyStream.getObject<Array>(mode)->data<uint8_t>();
  auto used = keyStreamUsed.get<uint32_t>(mode);
  int32_t done = 0;
  auto useStream = [&] {
    for (; done < length && used < kBlockSize; done++) job.text.out[done] = job.text.in[done] ^ stream[used++];
  };
  useStream();
  Aes<Direction::kEncrypt> aes(*job.schedule);
  int32_t blocks = (length - done) / kBlockSize;
  runCounter(aes, counter, {job.text.in + done, job.text.out + done}, blocks);
  done += blocks * kBlockSize;
  if (done < length) {
    std::fill_n(stream, kBlockSize, 0);
    runCounter(aes, counter, {stream, stream}, 1);
    used = 0;
    useStream();
  }
  keyStreamUsed.set(mode, used);
  return length;
}

template int32_t aesBlock<Direction::kEncrypt>(Object*, const Array*, int32_t, Array*, int32_t);
template int32_t aesBlock<Direction::kDecrypt>(Object*, const Array*, int32_t, Array*, int32_t);
template int32_t aesCodeBook<Direction::kEncrypt>(Object*, const Array*, int32_t, int32_t, Array*, int32_t);
template int32_t aesCodeBook<Direction::kDecrypt>(Object*, const Array*, int32_t, int32_t, Array*, int32_t);

}  // namespace siphon::jit::routines
