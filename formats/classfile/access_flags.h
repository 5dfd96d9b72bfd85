// Access and property flags (JVMS 4.1, 4.5, 4.6, 4.7.24, 4.7.25). Some bits mean different things in different places.
#pragma once

#include <cstdint>

namespace siphon::classfile {

inline constexpr uint16_t kAccPublic = 0x0001;
inline constexpr uint16_t kAccPrivate = 0x0002;
inline constexpr uint16_t kAccProtected = 0x0004;
inline constexpr uint16_t kAccStatic = 0x0008;
inline constexpr uint16_t kAccFinal = 0x0010;
inline constexpr uint16_t kAccSuper = 0x0020;         // class
inline constexpr uint16_t kAccSynchronized = 0x0020;  // method
inline constexpr uint16_t kAccOpen = 0x0020;          // module
inline constexpr uint16_t kAccTransitive = 0x0020;    // requires
inline constexpr uint16_t kAccVolatile = 0x0040;      // field
inline constexpr uint16_t kAccBridge = 0x0040;        // method
inline constexpr uint16_t kAccStaticPhase = 0x0040;   // requires
inline constexpr uint16_t kAccTransient = 0x0080;     // field
inline constexpr uint16_t kAccVarargs = 0x0080;       // method
inline constexpr uint16_t kAccNative = 0x0100;
inline constexpr uint16_t kAccInterface = 0x0200;
inline constexpr uint16_t kAccAbstract = 0x0400;
inline constexpr uint16_t kAccStrict = 0x0800;
inline constexpr uint16_t kAccSynthetic = 0x1000;
inline constexpr uint16_t kAccAnnotation = 0x2000;
inline constexpr uint16_t kAccEnum = 0x4000;
inline constexpr uint16_t kAccModule = 0x8000;    // class
inline constexpr uint16_t kAccMandated = 0x8000;  // parameter, module directive

// The bits that have a meaning in each place; a VM ignores the others.
inline constexpr uint16_t kClassFlagMask =
    kAccPublic | kAccFinal | kAccSuper | kAccInterface | kAccAbstract | kAccSynthetic | kAccAnnotation | kAccEnum;
inline constexpr uint16_t kInnerClassFlagMask = kClassFlagMask | kAccPrivate | kAccProtected | kAccStatic;
inline constexpr uint16_t kFieldFlagMask = kAccPublic | kAccPrivate | kAccProtected | kAccStatic | kAccFinal |
                                           kAccVolatile | kAccTransient | kAccSynthetic | kAccEnum;
inline constexpr uint16_t kMethodFlagMask = kAccPublic | kAccPrivate | kAccProtected | kAccStatic | kAccFinal |
                                            kAccSynchronized | kAccBridge | kAccVarargs | kAccNative | kAccAbstract |
                                            kAccStrict | kAccSynthetic;

struct AccessFlags {
  uint16_t bits = 0;

  /// Whether any bit of `mask` is set.
  constexpr bool has(uint16_t mask) const { return (bits & mask) != 0; }
  constexpr bool isPublic() const { return has(kAccPublic); }
  constexpr bool isPrivate() const { return has(kAccPrivate); }
  constexpr bool isProtected() const { return has(kAccProtected); }
  constexpr bool isPackagePrivate() const { return !has(kAccPublic | kAccPrivate | kAccProtected); }
  constexpr bool isStatic() const { return has(kAccStatic); }
  constexpr bool isFinal() const { return has(kAccFinal); }
  constexpr bool isSynchronized() const { return has(kAccSynchronized); }
  constexpr bool isVolatile() const { return has(kAccVolatile); }
  constexpr bool isVarargs() const { return has(kAccVarargs); }
  constexpr bool isNative() const { return has(kAccNative); }
  constexpr bool isInterface() const { return has(kAccInterface); }
  constexpr bool isAbstract() const { return has(kAccAbstract); }
  constexpr bool isSynthetic() const { return has(kAccSynthetic); }
};

}  // namespace siphon::classfile
