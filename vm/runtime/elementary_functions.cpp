#include "vm/runtime/elementary_functions.h"

#include <dlfcn.h>
#include <emmintrin.h>
#include <gnu/lib-names.h>

#include <cmath>

#include "vm/base/assert.h"
#include "vm/object/class.h"

namespace siphon {
namespace {

/// Loaded on first use: linking it would slow every start.
struct Libm {
  template <typename Function>
  static Function* find(const char* name) {
    void* function = dlsym(dlopen(LIBM_SO, RTLD_LAZY), name);
    SIPHON_CHECK(function != nullptr);
    return reinterpret_cast<Function*>(function);
  }

  double (*pow)(double, double) = find<double(double, double)>("pow");
  double (*exp)(double) = find<double(double)>("exp");
  double (*log)(double) = find<double(double)>("log");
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

double exponential(double value, double /*unused*/) { return libm().exp(value); }

double logarithm(double value, double /*unused*/) { return libm().log(value); }

float multiplyAddFloats(float first, float addend, float /*unused*/, float second) {
  return libm().fmaf(first, second, addend);
}

}  // namespace

ElementaryFunction elementaryFunctionNamed(std::string_view name) {
  return name == "pow" ? power : name == "exp" ? exponential : name == "log" ? logarithm : nullptr;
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
