#include "vm/jit/routines/digests.h"

#include <libdeflate.h>
#include <nettle/md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <nmmintrin.h>

#include <cstring>

#include "vm/runtime/library_access.h"

namespace siphon::jit::routines {
namespace {

template <typename Context>
using Update = void(Context*, size_t, const uint8_t*);

struct Nettle {
  static constexpr const char* kName = "libnettle.so.8";
  Update<md5_ctx>* md5 = findInLibrary<decltype(md5_update)>(kName, "nettle_md5_update");
  Update<sha1_ctx>* sha1 = findInLibrary<decltype(sha1_update)>(kName, "nettle_sha1_update");
  Update<sha256_ctx>* sha256 = findInLibrary<decltype(sha256_update)>(kName, "nettle_sha256_update");
  Update<sha512_ctx>* sha512 = findInLibrary<decltype(sha512_update)>(kName, "nettle_sha512_update");
};

template <typename Library>
const Library& loaded() {
  static const Library library;
  return library;
}

/// The library keeps the state in the same words as Java does. With an empty buffer, it compresses a whole block at
/// once.
template <typename Context>
int32_t takeBlock(Update<Context>* update, Array* state, const Array* bytes, int32_t from) {
  Context context;
  if (!holdsRange(bytes, from, sizeof(context.block))) return kRefused;
  std::memset(&context, 0, offsetof(Context, block));
  std::memcpy(context.state, state->data<void>(), sizeof(context.state));
  update(&context, sizeof(context.block), bytes->data<uint8_t>() + from);
  std::memcpy(state->data<void>(), context.state, sizeof(context.state));
  return 0;
}

constinit LibraryField md5State("sun/security/provider/MD5", "state");
constinit LibraryField sha1State("sun/security/provider/SHA", "state");
constinit LibraryField sha256State("sun/security/provider/SHA2", "state");
constinit LibraryField sha512State("sun/security/provider/SHA5", "state");

}  // namespace

int32_t crc32(int32_t crc, const Array* bytes, int32_t from, int32_t length) {
  if (!holdsRange(bytes, from, length)) return kRefused;
  return static_cast<int32_t>(libdeflate_crc32(crc, bytes->data<uint8_t>() + from, length));
}

int32_t adler32(int32_t adler, const Array* bytes, int32_t from, int32_t length) {
  if (!holdsRange(bytes, from, length)) return kRefused;
  return static_cast<int32_t>(libdeflate_adler32(adler, bytes->data<uint8_t>() + from, length));
}

__attribute__((target("sse4.2"))) int32_t crc32c(int32_t crc, const Array* bytes, int32_t from, int32_t end) {
  if (!holdsRange(bytes, from, int64_t{end} - from)) return kRefused;
  uint64_t state = static_cast<uint32_t>(crc);
  for (uint64_t word = 0; from <= end - 8; from += 8) {
    std::memcpy(&word, bytes->data<uint8_t>() + from, sizeof(word));
    state = _mm_crc32_u64(state, word);
  }
  for (; from < end; from++) state = _mm_crc32_u8(state, bytes->data<uint8_t>()[from]);
  return static_cast<int32_t>(state);
}

bool hasNettle() { return loaded<Nettle>().sha512 != nullptr; }

int32_t md5Block(Object* digest, const Array* bytes, int32_t from) {
  return takeBlock(loaded<Nettle>().md5, md5State.getObject<Array>(digest), bytes, from);
}

int32_t sha1Block(Object* digest, const Array* bytes, int32_t from) {
  return takeBlock(loaded<Nettle>().sha1, sha1State.getObject<Array>(digest), bytes, from);
}

int32_t sha256Block(Object* digest, const Array* bytes, int32_t from) {
  return takeBlock(loaded<Nettle>().sha256, sha256State.getObject<Array>(digest), bytes, from);
}

int32_t sha512Block(Object* digest, const Array* bytes, int32_t from) {
  return takeBlock(loaded<Nettle>().sha512, sha512State.getObject<Array>(digest), bytes, from);
}

}  // namespace siphon::jit::routines
