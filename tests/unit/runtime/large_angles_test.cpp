#include "vm/runtime/large_angles.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace siphon {
namespace {

void expectClose(double angle) {
  auto errorOf = [](double result, long double exact) {
    return static_cast<double>(std::abs(result - exact)) / std::ldexp(1, std::ilogb(result) - 52);
  };
  const LargeAngle large(angle);
  ASSERT_LT(errorOf(large.sin(), sinl(angle)), 0.6) << angle;
  ASSERT_LT(errorOf(large.cos(), cosl(angle)), 0.6) << angle;
  ASSERT_LT(errorOf(large.tan(), tanl(angle)), 0.6) << angle;
}

TEST(LargeAngles, AreCloseToExtendedPrecisionAtEveryMagnitude) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> digits(1, 2);
  for (int exponent = 27; exponent <= 1023; exponent++) {
    for (int i = 0; i < 100; i++) expectClose(std::ldexp(i % 2 == 0 ? digits(random) : -digits(random), exponent));
  }
}

TEST(LargeAngles, KeepTheirDigitsAtTheExtremes) {
  // No double is closer to a multiple of pi / 2 than the first.
  for (const double angle : {std::ldexp(6381956970095103.0, 797), LargeAngle::kLeast, 0x1.fffffffffffffp1023})
    expectClose(angle);
}

}  // namespace
}  // namespace siphon
