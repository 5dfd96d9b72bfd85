#include "vm/runtime/elementary_functions.h"

#include <dlfcn.h>
#include <emmintrin.h>
#include <gnu/lib-names.h>

#include <cmath>

#include "vm/base/assert.h"
#include "vm/object/class.h"
#include "vm/runtime/large_angles.h"

namespace siphon {
namespace {

using Unary = double(double);

/// Loaded on first use: linking it would slow every start.
struct Libm {
  template <typename Function>
  static Function* find(const char* name) {
    void* function = dlsym(dlopen(LIBM_SO, RTLD_LAZY), name);
    SIPHON_CHECK(function != nullptr);
    return reinterpret_cast<Function*>(function);
  }

  double (*pow)(double, double) = find<double(double, double)>("pow");
  Unary* exp = find<Unary>("exp");
  Unary* log = find<Unary>("log");
  Unary* sin = find<Unary>("sin");
  Unary* cos = find<Unary>("cos");
  Unary* tan = find<Unary>("tan");
  double (*fma)(double, double, double) = find<double(double, double, double)>("fma");
  float (*fmaf)(float, float, float) = find<float(float, float, float)>("fmaf");
};

const Libm& libm() {
  static const Libm library;
  return library;
}

double power(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (exponent == 0.5 && base > 0) return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set_sd(base)));
  // C gives 1 for a base of 1 in both cases.
  if (std::isnan(exponent) || (std::isinf(exponent) && std::abs(base) == 1)) return NAN;
  return exponent == 0 ? 1 : libm().pow(base, exponent);
}

template <Unary* Libm::* kFunction>
double unary(double value, double /*unused*/) {
  return (libm().*kFunction)(value);
}

template <Unary* Libm::* kFunction, double (LargeAngle::*kOfLarge)() const>
double ofAngle(double angle, double /*unused*/) {
  return std::abs(angle) >= LargeAngle::kLeast && std::isfinite(angle) ? (LargeAngle(angle).*kOfLarge)()
                                                                       : (libm().*kFunction)(angle);
}

float multiplyAddFloats(float first, float addend, float /*unused*/, float second) {
  return libm().fmaf(first, second, addend);
}

}  // namespace

std::span<const ElementaryMethod> elementaryMethods() {
  static constexpr ElementaryMethod kMethods[] = {
      {"pow", "(DD)D", power},
      {"exp", "(D)D", unary<&Libm::exp>},
      {"log", "(D)D", unary<&Libm::log>},
      {"sin", "(D)D", ofAngle<&Libm::sin, &LargeAngle::sin>},
      {"cos", "(D)D", ofAngle<&Libm::cos, &LargeAngle::cos>},
      {"tan", "(D)D", ofAngle<&Libm::tan, &LargeAngle::tan>},
  };
  return kMethods;
}

ElementaryFunction elementaryFunctionNamed(std::string_view name) {
  for (const ElementaryMethod& method : elementaryMethods()) {
    if (method.name == name) return method.function;
  }
  return nullptr;
}

void* elementaryFunctionOf(const Method& method) {
  const bool isDouble = method.returnType == BasicType::kDouble;
  if ((!isDouble && method.returnType != BasicType::kFloat) || method.holder->name != "java/lang/Math") return nullptr;
  if (method.name() == "fma")
    return isDouble ? reinterpret_cast<void*>(libm().fma) : reinterpret_cast<void*>(multiplyAddFloats);
  const ElementaryFunction function = elementaryFunctionNamed(method.name());
  return function != nullptr && loadElementaryFunctions() ? reinterpret_cast<void*>(function) : nullptr;
}

bool loadElementaryFunctions() { return libm().pow != nullptr; }

}  // namespace siphon
