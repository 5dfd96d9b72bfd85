#pragma once

#include "vm/object/method.h"

// Math.pow, exp, log, sin, cos and tan come from the C library. It is mostly faster than the class library's
// StrictMath, and nearly always correctly rounded, as HotSpot's are. Interpreter and compiler call the same function,
// so a result does not depend on which runs. The interpreter also has fma from there, which the class library computes
// in BigDecimal.
namespace siphon {

/// Ignores the second argument of a method that has one. Neither collects nor throws.
using ElementaryFunction = double (*)(double, double);

struct ElementaryMethod {
  const char* name;
  const char* descriptor;
  ElementaryFunction function;
};

std::span<const ElementaryMethod> elementaryMethods();
/// By the name of a method of Math, or null.
ElementaryFunction elementaryFunctionNamed(std::string_view name);
/// What the interpreter calls in place of the method's bytecodes, or null. It gets the argument slots 0, 2, 4 and 1 as
/// floating values. Loads the library, if so.
void* elementaryFunctionOf(const Method& method);
/// The library is part of every system, so this is for loading it before a function is called.
bool loadElementaryFunctions();

}  // namespace siphon
