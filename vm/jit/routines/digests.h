#pragma once

#include "vm/jit/routines/routine.h"

// Checksums from libdeflate and hashes from Nettle, which choose the best instructions for the processor.
namespace siphon::jit::routines {

int32_t crc32(int32_t crc, const Array* bytes, int32_t from, int32_t length);
int32_t adler32(int32_t adler, const Array* bytes, int32_t from, int32_t length);
int32_t crc32c(int32_t crc, const Array* bytes, int32_t from, int32_t end);

/// Each of these takes one block into the `state` of a digest of sun.security.provider.
bool hasNettle();
int32_t md5Block(Object* digest, const Array* bytes, int32_t from);
int32_t sha1Block(Object* digest, const Array* bytes, int32_t from);
int32_t sha256Block(Object* digest, const Array* bytes, int32_t from);
int32_t sha512Block(Object* digest, const Array* bytes, int32_t from);

}  // namespace siphon::jit::routines
