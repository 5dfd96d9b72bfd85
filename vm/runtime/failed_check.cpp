#include "vm/runtime/failed_check.h"

#include <fmt/compile.h>

#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/modules.h"
#include "vm/runtime/strings.h"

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

template <typename Use>
auto withMessage(const FailedCheck& check, Use use) {
  switch (check.failure) {
    case Failure::kNullPointer:
      return use(std::string_view());
    case Failure::kDivisionByZero:
      return use("/ by zero");
    case Failure::kIndexOutOfBounds: {
      char text[sizeof("Index -2147483648 out of bounds for length 2147483647")];
      return use(
          {text, fmt::format_to(text, FMT_COMPILE("Index {} out of bounds for length {}"), check.first, check.second)});
    }
    case Failure::kNegativeLength:
      return use(fmt::to_string(check.first));
    case Failure::kClassCast: {
      const Class& actual = classOf(check.first);
      const Class& wanted = classOf(check.second);
      return use(fmt::format("class {} cannot be cast to class {} ({})", actual.externalName(), wanted.externalName(),
                             describeModulesOf(actual, wanted)));
    }
    case Failure::kArrayStore:
      return use(classOf(check.first).externalName());
  }
  SIPHON_UNREACHABLE();
}

}  // namespace

KnownClass exceptionClassOf(Failure failure) { return kExceptionClasses[static_cast<size_t>(failure)]; }

Result<void> loadExceptionsOfChecks(Thread& thread) {
  for (const KnownClass type : kExceptionClasses) SIPHON_TRY(loadKnown(thread, type));
  return {};
}

Result<Object*> newMessage(Thread& thread, const FailedCheck& check) {
  return withMessage(check, [&](std::string_view text) -> Result<Object*> {
    if (text.data() == nullptr) return nullptr;
    return SIPHON_TRY(newString(thread, text));
  });
}

Thrown throwFailure(Thread& thread, const FailedCheck& check) {
  return withMessage(
      check, [&](std::string_view text) { return throwWithMessage(thread, exceptionClassOf(check.failure), text); });
}

}  // namespace siphon
