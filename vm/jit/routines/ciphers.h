#pragma once

#include "vm/jit/routines/routine.h"

// These work on the key schedules of com.sun.crypto.provider, which no library takes.
namespace siphon::jit::routines {

bool hasCipherInstructions();
int32_t aesEncryptBlock(Object* cipher, const Array* in, int32_t inIndex, Array* out, int32_t outIndex);
int32_t aesDecryptBlock(Object* cipher, const Array* in, int32_t inIndex, Array* out, int32_t outIndex);
int32_t ghashBlocks(const Array* bytes, int32_t from, int32_t blocks, Array* state, const Array* key);

}  // namespace siphon::jit::routines
