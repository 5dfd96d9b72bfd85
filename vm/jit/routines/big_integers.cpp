#include "vm/jit/routines/big_integers.h"

#include <gmp.h>

#include <algorithm>

namespace siphon::jit::routines {
namespace {

/// Keeps the operands within the stack's reserve. BigInteger splits longer ones itself.
constexpr int32_t kMaxInts = 512;
constexpr int32_t kMaxLimbs = kMaxInts / 2;

struct Gmp {
  static constexpr const char* kName = "libgmp.so.10";
  decltype(mpn_mul)* multiply = findInLibrary<decltype(mpn_mul)>(kName, "__gmpn_mul");
  decltype(mpn_addmul_1)* addMultiple = findInLibrary<decltype(mpn_addmul_1)>(kName, "__gmpn_addmul_1");
  decltype(mpn_add_n)* add = findInLibrary<decltype(mpn_add_n)>(kName, "__gmpn_add_n");
  decltype(mpn_sub_n)* subtract = findInLibrary<decltype(mpn_sub_n)>(kName, "__gmpn_sub_n");
};

const Gmp& gmp() { return loaded<Gmp>(); }

bool fits(const Array* ints, int32_t length) { return length > 0 && length <= kMaxInts && holdsRange(ints, 0, length); }

/// Lowest limb first.
struct Limbs {
  Limbs(const Array* ints, int32_t length) : count((length + 1) / 2) {
    limbs[count - 1] = 0;
    std::reverse_copy(ints->data<uint32_t>(), ints->data<uint32_t>() + length, reinterpret_cast<uint32_t*>(limbs));
  }

  mp_size_t count;
  mp_limb_t limbs[kMaxLimbs];
};

void store(const mp_limb_t* limbs, Array* ints, int32_t length) {
  const auto* words = reinterpret_cast<const uint32_t*>(limbs);
  std::reverse_copy(words, words + length, ints->data<uint32_t>());
}

/// GMP wants the longer operand first, and squares if both are the same.
void multiply(mp_limb_t* product, const Array* x, int32_t xLength, const Array* y, int32_t yLength) {
  if (xLength < yLength) return multiply(product, y, yLength, x, xLength);
  Limbs longer(x, xLength);
  Limbs shorter(y, yLength);
  gmp().multiply(product, longer.limbs, longer.count, x == y && xLength == yLength ? longer.limbs : shorter.limbs,
                 shorter.count);
}

}  // namespace

bool hasGmp() { return gmp().subtract != nullptr; }

int32_t multiplyMagnitudes(const Array* x, int32_t xLength, const Array* y, int32_t yLength, Array* product) {
  if (!fits(x, xLength) || !fits(y, yLength) || !holdsRange(product, 0, xLength + yLength)) return kRefused;
  mp_limb_t result[2 * kMaxLimbs];
  multiply(result, x, xLength, y, yLength);
  store(result, product, xLength + yLength);
  return 0;
}

int32_t montgomeryMultiply(const Array* a, const Array* b, const Array* n, int32_t length, int64_t inverse,
                           Array* product) {
  if (length % 2 != 0 || !fits(a, length) || !fits(b, length) || !fits(n, length) || !fits(product, length))
    return kRefused;
  mp_limb_t sum[2 * kMaxLimbs];
  multiply(sum, a, length, b, length);
  Limbs modulus(n, length);
  mp_size_t count = modulus.count;
  // Each step clears one low limb, which then keeps that step's carry.
  for (mp_size_t i = 0; i < count; i++) sum[i] = gmp().addMultiple(sum + i, modulus.limbs, count, sum[i] * inverse);
  mp_limb_t* high = sum + count;
  mp_limb_t carry = gmp().add(high, high, sum, count);
  mp_limb_t borrow = gmp().subtract(sum, high, modulus.limbs, count);
  store(carry >= borrow ? sum : high, product, length);
  return 0;
}

}  // namespace siphon::jit::routines
