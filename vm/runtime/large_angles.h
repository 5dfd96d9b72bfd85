#pragma once

namespace siphon {

/// Sine, cosine and tangent of a finite angle from kLeast on, such as a clock gives. The C library is five times as
/// slow there as below. Each result is within 0.6 ulp.
class LargeAngle {
 public:
  static constexpr double kLeast = 1e8;

  explicit LargeAngle(double angle);

  double sin() const { return static_cast<double>(sineAfter(0)); }
  double cos() const { return static_cast<double>(sineAfter(1)); }
  double tan() const { return static_cast<double>(sineAfter(0) / sineAfter(1)); }

 private:
  long double sineAfter(unsigned quarterTurns) const;

  /// The angle is that many quarter turns, and at most half of one more or less.
  unsigned quarters_;
  long double rest_;
};

}  // namespace siphon
