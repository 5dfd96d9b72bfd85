#include "vm/runtime/elementary_functions.h"

#include <dlfcn.h>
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
};

const Libm& libm() {
  static const Libm library;
  return library;
}

double power(double base, double exponent) {
  if (exponent == 2) return base * base;
  // C gives 1 for a base of 1 in both cases.
  if (std::isnan(exponent) || (std::isinf(exponent) && std::abs(base) == 1)) return NAN;
  return exponent == 0 ? 1 : libm().pow(base, exponent);
}

double exponential(double value, double /*unused*/) { return libm().exp(value); }

double logarithm(double value, double /*unused*/) { return libm().log(value); }

}  // namespace

ElementaryFunction elementaryFunctionNamed(std::string_view name) {
  return name == "pow" ? power : name == "exp" ? exponential : name == "log" ? logarithm : nullptr;
}

ElementaryFunction elementaryFunctionOf(const Method& method) {
  if (method.returnType != BasicType::kDouble || method.holder->name != "java/lang/Math") return nullptr;
  const ElementaryFunction function = elementaryFunctionNamed(method.name());
  return function != nullptr && loadElementaryFunctions() ? function : nullptr;
}

bool loadElementaryFunctions() { return libm().pow != nullptr; }

}  // namespace siphon
