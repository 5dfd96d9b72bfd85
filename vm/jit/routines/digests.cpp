#include "vm/jit/routines/digests.h"

#include <nettle/md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>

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

/// The library keeps the state in the same words as Java does. With an empty buffer, it compresses whole blocks at
/// once. Returns the index after them.
template <typename Context>
int32_t takeBlocks(Update<Context>* update, Array* state, const Array* bytes, int32_t from, int32_t last) {
  Context context;
  constexpr int64_t kBlockSize = sizeof(context.block);
  int64_t size = (int64_t{last} - from) / kBlockSize * kBlockSize + kBlockSize;
  if (last < from || !holdsRange(bytes, from, size)) return kRefused;
  std::memset(&context, 0, offsetof(Context, block));
  std::memcpy(context.state, state->data<void>(), sizeof(context.state));
  update(&context, size, bytes->data<uint8_t>() + from);
  std::memcpy(state->data<void>(), context.state, sizeof(context.state));
  return static_cast<int32_t>(from + size);
}

constinit LibraryField md5State("sun/security/provider/MD5", "state");
constinit LibraryField sha1State("sun/security/provider/SHA", "state");
constinit LibraryField sha256State("sun/security/provider/SHA2", "state");
constinit LibraryField sha512State("sun/security/provider/SHA5", "state");

}  // namespace

bool hasNettle() { return loaded<Nettle>().sha512 != nullptr; }

int32_t digestBlocks(Object* digest, const Array* bytes, int32_t from, int32_t last) {
  const Nettle& nettle = loaded<Nettle>();
  auto take = [=](auto* update, LibraryField& state) {
    return takeBlocks(update, state.getObject<Array>(digest), bytes, from, last);
  };
  std::string_view name = digest->type()->name;
  if (name.starts_with("sun/security/provider/SHA2$")) return take(nettle.sha256, sha256State);
  if (name.starts_with("sun/security/provider/SHA5$")) return take(nettle.sha512, sha512State);
  if (name == "sun/security/provider/SHA") return take(nettle.sha1, sha1State);
  return name == "sun/security/provider/MD5" ? take(nettle.md5, md5State) : kRefused;
}

int32_t digestBlock(Object* digest, const Array* bytes, int32_t from) {
  return digestBlocks(digest, bytes, from, from);
}

}  // namespace siphon::jit::routines
