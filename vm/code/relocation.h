#pragma once

#include <cstdint>

namespace siphon {

/// A place in generated code that holds something which differs from run to run.
struct Relocation {
  enum class Kind : uint8_t {
    kStubDisplacement,  // To the stub `target`, from the end of the place.
    kStubAddress,
    kFunction,       // The 64-bit address of a C function.
    kMetadata,       // The address of a Class, Method or CallTarget.
    kClassHash,      // Class::hash of `target`.
    kInterfaceHash,  // CallTarget::index of `target`.
    kCardTable,      // Has no target.
  };

  Kind kind;
  /// Of the place, in the code.
  uint32_t offset;
  const void* target;

  uint32_t width() const { return kind == Kind::kFunction ? sizeof(uint64_t) : sizeof(uint32_t); }
  /// Fills in the place, once the code is where it will run.
  void applyTo(uint8_t* code) const;
};

}  // namespace siphon
