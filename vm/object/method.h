#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

#include "vm/object/field.h"

namespace siphon {

class CompiledMethod;
class Thread;
struct Method;
struct MethodProfile;

/// The body of a native method. `arguments` are its slots, receiver first, in a frame that the collector updates.
/// Runs with the thread still in the running state, and may leave an exception pending.
using NativeFunction = Value (*)(Thread& thread, Value* arguments, Method& method);

enum class MethodKind : uint8_t {
  kBytecode,
  kNative,
  kAbstract,
  // Made by the VM for one erased descriptor each. They have no frame: their entry jumps on to the target.
  kInvokeBasic,
  kLinkToStatic,
  kLinkToSpecial,
  kLinkToVirtual,
  kLinkToInterface,
};

struct ExceptionHandler {
  uint16_t startBci;
  uint16_t endBci;
  uint16_t handlerBci;
  uint16_t catchType;  // A constant-pool index; 0 catches everything.
};

struct Method : Member {
  static constexpr uint16_t kNoVtableIndex = 0xFFFF;

  MethodKind kind;
  BasicType returnType;
  /// With the receiver, if there is one.
  uint16_t argumentSlots;
  uint16_t maxLocals;
  uint16_t maxStack;
  uint16_t codeLength;
  uint16_t handlerCount;
  /// Set when the holder is linked. Static, private and interface methods and constructors have none.
  uint16_t vtableIndex;

  // From annotations, in trusted classes.
  bool isCallerSensitive : 1;
  bool isHidden : 1;      // Left out of stack traces: @Hidden, or any method of a hidden class.
  bool isLambdaForm : 1;  // @LambdaForm.Compiled
  bool forceInline : 1;
  bool dontInline : 1;
  bool isScoped : 1;
  bool isInjected : 1;  // Written by the VM for its own use; hidden from reflection.
  /// Some linked class has another method in this one's vtable slot. Setting it invalidates dependents of the Method.
  std::atomic<bool> isOverridden;
  /// Of a JNI method, until it is hot.
  std::atomic<uint16_t> jniCalls;

  /// Every call goes through here: Stubs::firstCall, the interpreter, or compiled code. See code/calling_convention.h.
  std::atomic<const void*> entry;
  /// The code that `entry` leads to, if it is compiled.
  Compact<CompiledMethod> compiled;
  /// Made at the first call; see profile.h.
  Compact<MethodProfile> profile;
  /// The bytecodes, inside the holder's class bytes. The exception table follows them there.
  Compact<const uint8_t> bytecodes;
  /// Resolution's list of the CallTargets that lead to it.
  std::atomic<uint32_t> callTargets;
  NativeFunction nativeFunction;
  /// The C function that a JNI method is bound to.
  void* jniFunction;

  std::span<const uint8_t> code() const { return {bytecodes.get(), codeLength}; }
  ExceptionHandler handler(int index) const;
  bool isNative() const { return (accessFlags & classfile::kAccNative) != 0; }
  bool isAbstract() const { return (accessFlags & classfile::kAccAbstract) != 0; }
  bool isSynchronized() const { return (accessFlags & classfile::kAccSynchronized) != 0; }
  bool isConstructor() const { return name() == "<init>"; }
  bool isClassInitializer() const { return name() == "<clinit>"; }

  /// -1 if unknown, -2 for a native method.
  int lineNumber(int bci) const;
  /// `java.lang.String.charAt(I)C`, for logs.
  std::string qualifiedName() const;
  /// `char java.lang.String.charAt(int)`, as error messages have it.
  std::string externalName() const;
};

/// What an invoke instruction or a MemberName has been linked to. Immutable, and shared between call sites.
struct CallTarget {
  enum class Kind : uint8_t {
    kStatic,     // `method`, once its holder is initialised.
    kDirect,     // `method`, on a receiver that is not null.
    kVirtual,    // Slot `index` of the receiver's vtable.
    kInterface,  // The receiver's InterfaceCache, with this object's address as key and `index` as hash.
  };

  Kind kind;
  uint8_t resultSlots;
  /// Slots that the instruction takes from the operand stack, so without the appendix.
  uint16_t argumentSlots;
  uint32_t index;
  Compact<Method> method;
  /// If not null, the receiver must implement it. For kInterface, the cache look-up is that check.
  Compact<Class> interface;
  /// If not null, a root whose object is passed as one more argument: for invokedynamic and method handles.
  Compact<Ref> appendix;
};

}  // namespace siphon
