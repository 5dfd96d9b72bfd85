#include "vm/runtime/large_angles.h"

#include <bit>
#include <cstdint>
#include <numbers>

namespace siphon {
namespace {

/// The bits of 2 / pi. The first word is that before the point.
constexpr uint64_t kTwoOverPi[] = {0x0000000000000000, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041,
                                   0xFE5163ABDEBBC561, 0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E,
                                   0xE88235F52EBB4484, 0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B,
                                   0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D,
                                   0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB};

uint64_t wordFrom(unsigned bit) {
  return (__uint128_t{kTwoOverPi[bit / 64]} << 64 | kTwoOverPi[bit / 64 + 1]) << bit % 64 >> 64;
}

/// 1 - z / ((n + 1)(n + 2)) + ..., which is the series of the cosine for n = 0, and that of sin(x) / x for n = 1.
template <int kN>
auto series(long double square) {
  constexpr int kLastExact = 3;
  constexpr int kLast = 17;
  using Number = std::conditional_t<kN <= kLastExact, long double, double>;
  if constexpr (kN > kLast) {
    return Number{1};
  } else {
    return 1 - static_cast<Number>(square) * (Number{1} / ((kN + 1) * (kN + 2))) * series<kN + 2>(square);
  }
}

}  // namespace

/// Payne and Hanek's method: the bits of 2 / pi that would only add whole turns are left out of the product.
LargeAngle::LargeAngle(double angle) {
  constexpr int kFractionBits = 52;
  const auto bits = std::bit_cast<uint64_t>(angle);
  const uint64_t digits = (bits & ((uint64_t{1} << kFractionBits) - 1)) | uint64_t{1} << kFractionBits;
  const int exponent = static_cast<int>(bits >> kFractionBits & 0x7FF) - 1023 - kFractionBits;
  const unsigned first = 64 + exponent - 2;
  // In quarter turns, with two bits before the point.
  __uint128_t product = (__uint128_t{digits * wordFrom(first)} << 64) + __uint128_t{digits} * wordFrom(first + 64) +
                        (__uint128_t{digits} * wordFrom(first + 128) >> 64);
  if (angle < 0) product = -product;
  quarters_ = static_cast<unsigned>((product + (__uint128_t{1} << 125)) >> 126);
  product <<= 2;
  const long double fraction =
      static_cast<long double>(static_cast<int64_t>(product >> 64)) * 0x1p-64L +
      static_cast<long double>(static_cast<int64_t>(static_cast<uint64_t>(product) >> 1)) * 0x1p-127L;
  rest_ = fraction * (std::numbers::pi_v<long double> / 2);
}

long double LargeAngle::sineAfter(unsigned quarterTurns) const {
  const unsigned quarters = quarters_ + quarterTurns;
  const long double value = quarters % 2 == 0 ? rest_ * series<1>(rest_ * rest_) : series<0>(rest_ * rest_);
  return quarters % 4 < 2 ? value : -value;
}

}  // namespace siphon
