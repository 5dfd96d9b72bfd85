#pragma once

#include "vm/jit/routines/routine.h"

// These work on the key schedules of com.sun.crypto.provider, which no library takes.
namespace siphon::jit::routines {

enum class Direction : uint8_t { kEncrypt, kDecrypt };

bool hasCipherInstructions();

template <Direction kDirection>
int32_t aesBlock(Object* cipher, const Array* in, int32_t inIndex, Array* out, int32_t outIndex);

// `mode` is a FeedbackCipher. Each returns `length`, and refuses a mode of another cipher than AES.
template <Direction kDirection>
int32_t aesCodeBook(Object* mode, const Array* in, int32_t inIndex, int32_t length, Array* out, int32_t outIndex);
int32_t aesEncryptChained(Object* mode, const Array* in, int32_t inIndex, int32_t length, Array* out, int32_t outIndex);
int32_t aesDecryptChained(Object* mode, const Array* in, int32_t inIndex, int32_t length, Array* out, int32_t outIndex);
int32_t aesCounter(Object* mode, const Array* in, int32_t inIndex, int32_t length, Array* out, int32_t outIndex);

/// `table` holds the key, and then room that Java leaves to this routine.
int32_t ghashBlocks(const Array* bytes, int32_t from, int32_t blocks, Array* state, Array* table);

}  // namespace siphon::jit::routines
