#include "vm/runtime/failed_check.h"

#include <fmt/compile.h>

#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/modules.h"

namespace siphon {
namespace {

/// Indexed by Failure.
constexpr KnownClass kExceptionClasses[] = {KnownClass::kNullPointerException,
                                            KnownClass::kArithmeticException,
                                            KnownClass::kArrayIndexOutOfBoundsException,
                                            KnownClass::kNegativeArraySizeException,
                                            KnownClass::kClassCastException,
                                            KnownClass::kArrayStoreException};

const Class& classOf(int32_t operand) { return *Compact<Class>::fromAddress(operand); }

}  // namespace

KnownClass exceptionClassOf(Failure failure) { return kExceptionClasses[static_cast<size_t>(failure)]; }

Result<void> loadExceptionsOfChecks(Thread& thread) {
  for (const KnownClass type : kExceptionClasses) SIPHON_TRY(loadKnown(thread, type));
  return {};
}

std::string messageOf(const FailedCheck& check) {
  switch (check.failure) {
    case Failure::kNullPointer:
      return {};
    case Failure::kDivisionByZero:
      return "/ by zero";
    case Failure::kIndexOutOfBounds: {
      char text[sizeof("Index -2147483648 out of bounds for length 2147483647")];
      return {text,
              fmt::format_to(text, FMT_COMPILE("Index {} out of bounds for length {}"), check.first, check.second)};
    }
    case Failure::kNegativeLength:
      return fmt::to_string(check.first);
    case Failure::kClassCast: {
      const Class& actual = classOf(check.first);
      const Class& wanted = classOf(check.second);
      return fmt::format("class {} cannot be cast to class {} ({})", actual.externalName(), wanted.externalName(),
                         describeModulesOf(actual, wanted));
    }
    case Failure::kArrayStore:
      return classOf(check.first).externalName();
  }
  SIPHON_UNREACHABLE();
}

Thrown throwFailure(Thread& thread, const FailedCheck& check) {
  if (check.failure == Failure::kNullPointer) return throwNullPointer(thread);
  return throwWithMessage(thread, exceptionClassOf(check.failure), messageOf(check));
}

}  // namespace siphon
