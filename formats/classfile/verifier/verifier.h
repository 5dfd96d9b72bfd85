// Verification by type checking (JVMS 4.10.1), with the static constraints on code (4.9.1), for class files of
// version 50 and later. Messages follow HotSpot's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/classfile/class_file.h"

namespace siphon::classfile {

/// What the verifier asks about other classes. Names are in internal form, and never those of arrays.
class ClassHierarchy {
 public:
  /// A loaded class, in whatever form the implementer likes. Null is no class.
  using ClassRef = const void*;

  struct FoundMember {
    ClassRef holder = nullptr;  ///< Null if there is no such member.
    AccessFlags flags;
  };

  virtual ~ClassHierarchy() = default;

  /// The class being verified.
  virtual ClassRef current() = 0;
  /// Loads a class through the current class's loader, without linking it. Null if that fails, which ends
  /// verification with kLoadFailed. The verifier asks at most once for a name, and never for the current class's.
  virtual ClassRef load(std::string_view name) = 0;

  virtual std::string_view nameOf(ClassRef type) = 0;
  /// Null for java/lang/Object.
  virtual ClassRef superclassOf(ClassRef type) = 0;
  virtual bool isInterface(ClassRef type) = 0;
  /// Whether `type` is in the current class's run-time package: the same package name and defining loader.
  virtual bool isInCurrentPackage(ClassRef type) = 0;
  /// The nearest declaration in `type` or its superclasses: of a method if the descriptor starts with '(', or else of
  /// a field.
  virtual FoundMember findMember(ClassRef type, std::string_view name, std::string_view descriptor) = 0;
};

struct VerifyError {
  enum class Kind : uint8_t {
    kVerifyError,
    kClassFormatError,    ///< A table or stack map that does not fit the code.
    kUnreadableStackMap,  ///< Also a ClassFormatError.
    kLoadFailed,          ///< `load` returned null. There is no message: the hierarchy knows why.
  };

  Kind kind;
  std::string message;  ///< Modified UTF-8.
};

/// Expects a class that passed checkFormat. After kVerifyError or kClassFormatError, a class of version 50 may still be
/// verified by type inference (JVMS 4.10).
std::optional<VerifyError> verifyClass(const ClassFile& file, ClassHierarchy& hierarchy);

}  // namespace siphon::classfile
