#pragma once

#include <cstddef>
#include <cstdint>

// The library classes and fields that the VM itself refers to. Fields are found by name, so no layout is assumed.
namespace siphon {

struct Class;

// clang-format off
#define SIPHON_KNOWN_CLASSES(X)                                                           \
  X(Object, "java/lang/Object")                                                           \
  X(String, "java/lang/String")                                                           \
  X(Class, "java/lang/Class")                                                             \
  X(Cloneable, "java/lang/Cloneable")                                                     \
  X(Serializable, "java/io/Serializable")                                                 \
  X(ClassLoader, "java/lang/ClassLoader")                                                 \
  X(Module, "java/lang/Module")                                                           \
  X(System, "java/lang/System")                                                           \
  X(Record, "java/lang/Record")                                                           \
                                                                                          \
  X(Thread, "java/lang/Thread")                                                           \
  X(ThreadGroup, "java/lang/ThreadGroup")                                                 \
                                                                                          \
  X(Reference, "java/lang/ref/Reference")                                                 \
  X(SoftReference, "java/lang/ref/SoftReference")                                         \
  X(WeakReference, "java/lang/ref/WeakReference")                                         \
  X(FinalReference, "java/lang/ref/FinalReference")                                       \
  X(PhantomReference, "java/lang/ref/PhantomReference")                                   \
  X(Finalizer, "java/lang/ref/Finalizer")                                                 \
                                                                                          \
  X(Boolean, "java/lang/Boolean")                                                         \
  X(Character, "java/lang/Character")                                                     \
  X(Float, "java/lang/Float")                                                             \
  X(Double, "java/lang/Double")                                                           \
  X(Byte, "java/lang/Byte")                                                               \
  X(Short, "java/lang/Short")                                                             \
  X(Integer, "java/lang/Integer")                                                         \
  X(Long, "java/lang/Long")                                                               \
                                                                                          \
  X(ReflectMethod, "java/lang/reflect/Method")                                            \
  X(MagicAccessorImpl, "jdk/internal/reflect/MagicAccessorImpl")                          \
  X(MethodAccessorImpl, "jdk/internal/reflect/MethodAccessorImpl")                        \
  X(ConstructorAccessorImpl, "jdk/internal/reflect/ConstructorAccessorImpl")              \
                                                                                          \
  X(MethodHandle, "java/lang/invoke/MethodHandle")                                        \
  X(VarHandle, "java/lang/invoke/VarHandle")                                              \
  X(MethodType, "java/lang/invoke/MethodType")                                            \
  X(LambdaForm, "java/lang/invoke/LambdaForm")                                            \
  X(MemberName, "java/lang/invoke/MemberName")                                            \
  X(CallSite, "java/lang/invoke/CallSite")                                                \
  X(MethodHandleNatives, "java/lang/invoke/MethodHandleNatives")                          \
                                                                                          \
  X(Throwable, "java/lang/Throwable")                                                     \
  X(Error, "java/lang/Error")                                                             \
  X(LinkageError, "java/lang/LinkageError")                                               \
  X(AbstractMethodError, "java/lang/AbstractMethodError")                                 \
  X(ArithmeticException, "java/lang/ArithmeticException")                                 \
  X(ArrayIndexOutOfBoundsException, "java/lang/ArrayIndexOutOfBoundsException")           \
  X(ArrayStoreException, "java/lang/ArrayStoreException")                                 \
  X(BootstrapMethodError, "java/lang/BootstrapMethodError")                               \
  X(ClassCastException, "java/lang/ClassCastException")                                   \
  X(ClassCircularityError, "java/lang/ClassCircularityError")                             \
  X(ClassFormatError, "java/lang/ClassFormatError")                                       \
  X(ClassNotFoundException, "java/lang/ClassNotFoundException")                           \
  X(CloneNotSupportedException, "java/lang/CloneNotSupportedException")                   \
  X(ExceptionInInitializerError, "java/lang/ExceptionInInitializerError")                 \
  X(IllegalAccessError, "java/lang/IllegalAccessError")                                   \
  X(IllegalAccessException, "java/lang/IllegalAccessException")                           \
  X(IllegalArgumentException, "java/lang/IllegalArgumentException")                       \
  X(IllegalMonitorStateException, "java/lang/IllegalMonitorStateException")               \
  X(IllegalStateException, "java/lang/IllegalStateException")                             \
  X(IllegalThreadStateException, "java/lang/IllegalThreadStateException")                 \
  X(IncompatibleClassChangeError, "java/lang/IncompatibleClassChangeError")               \
  X(IndexOutOfBoundsException, "java/lang/IndexOutOfBoundsException")                     \
  X(InstantiationError, "java/lang/InstantiationError")                                   \
  X(InstantiationException, "java/lang/InstantiationException")                           \
  X(InternalError, "java/lang/InternalError")                                             \
  X(InterruptedException, "java/lang/InterruptedException")                               \
  X(InvocationTargetException, "java/lang/reflect/InvocationTargetException")             \
  X(NegativeArraySizeException, "java/lang/NegativeArraySizeException")                   \
  X(NoClassDefFoundError, "java/lang/NoClassDefFoundError")                               \
  X(NoSuchFieldError, "java/lang/NoSuchFieldError")                                       \
  X(NoSuchMethodError, "java/lang/NoSuchMethodError")                                     \
  X(NullPointerException, "java/lang/NullPointerException")                               \
  X(OutOfMemoryError, "java/lang/OutOfMemoryError")                                       \
  X(RuntimeException, "java/lang/RuntimeException")                                       \
  X(SecurityException, "java/lang/SecurityException")                                     \
  X(StackOverflowError, "java/lang/StackOverflowError")                                   \
  X(StringIndexOutOfBoundsException, "java/lang/StringIndexOutOfBoundsException")         \
  X(UnsatisfiedLinkError, "java/lang/UnsatisfiedLinkError")                               \
  X(UnsupportedClassVersionError, "java/lang/UnsupportedClassVersionError")               \
  X(UnsupportedOperationException, "java/lang/UnsupportedOperationException")             \
  X(VerifyError, "java/lang/VerifyError")

// (class, field): instance fields declared by that class. `offsets.String_value` is set once String is loaded.
#define SIPHON_KNOWN_FIELDS(X)         \
  X(String, value)                     \
  X(String, coder)                     \
  X(String, hash)                      \
                                       \
  X(Class, classLoader)                \
  X(Class, module)                     \
  X(Class, componentType)              \
  X(Class, name)                       \
  X(Class, classData)                  \
                                       \
  X(ClassLoader, parent)               \
  X(ClassLoader, nameAndId)            \
  X(ClassLoader, parallelLockMap)      \
                                       \
  X(Thread, eetop)                     \
  X(Thread, threadStatus)              \
  X(Thread, interrupted)               \
  X(Thread, stillborn) \
  X(Thread, daemon)                    \
  X(Thread, priority)                  \
  X(Thread, stackSize)                 \
  X(Thread, tid)                       \
  X(Thread, name)                      \
  X(Thread, group)                     \
  X(Thread, parkBlocker)               \
                                       \
  X(Reference, referent)               \
  X(Reference, discovered)             \
  X(Reference, next)                   \
  X(SoftReference, timestamp)          \
                                       \
  X(Throwable, backtrace)              \
  X(Throwable, depth)                  \
  X(Throwable, detailMessage)          \
  X(Throwable, cause)                  \
  X(Throwable, stackTrace)             \
                                       \
  X(MethodHandle, form)                \
  X(MethodHandle, type)                \
  X(LambdaForm, vmentry)               \
  X(MemberName, clazz)                 \
  X(MemberName, name)                  \
  X(MemberName, type)                  \
  X(MemberName, flags)                 \
  X(CallSite, target)

// (class, field, descriptor): instance fields that the VM adds. An "I" holds an address below 4 GB, a "J" any address.
#define SIPHON_INJECTED_FIELDS(X)                                                                   \
  X(Class, vmClass, "I")                      /* Its Class. */                                      \
  X(Class, vmSize, "I")                       /* Bytes of this mirror, with its static fields. */   \
  X(Class, protectionDomain, "Ljava/lang/Object;")                                                  \
  X(Class, signers, "Ljava/lang/Object;")                                                           \
  X(ClassLoader, vmUnit, "J")                 /* Its MetadataUnit; 0 until the VM first needs it. */ \
  X(ArrayIndexOutOfBoundsException, index, "I")  /* See runtime/deferred_messages.h. */             \
  X(ArrayIndexOutOfBoundsException, length, "I")                                                    \
  X(Module, vmModule, "J")                                                                          \
  X(MemberName, vmTarget, "I")                /* Once resolved: a CallTarget, or a Field. */
// clang-format on

enum class KnownClass : uint8_t {
#define SIPHON_KNOWN_CLASS(id, name) k##id,
  SIPHON_KNOWN_CLASSES(SIPHON_KNOWN_CLASS)
#undef SIPHON_KNOWN_CLASS
      kCount
};

struct KnownOffsets {
#define SIPHON_KNOWN_OFFSET(owner, field, ...) uint32_t owner##_##field = 0;
  SIPHON_KNOWN_FIELDS(SIPHON_KNOWN_OFFSET)
  SIPHON_INJECTED_FIELDS(SIPHON_KNOWN_OFFSET)
#undef SIPHON_KNOWN_OFFSET
};

inline constinit KnownOffsets offsets;
inline constinit Class* knownClasses[static_cast<size_t>(KnownClass::kCount)] = {};
/// Indexed by BasicType.
inline constinit Class* primitiveClasses[16] = {};

/// Null until the boot loader has loaded it; loadKnown() in runtime/loader/class_loading.h loads it.
inline Class* known(KnownClass id) { return knownClasses[static_cast<size_t>(id)]; }

}  // namespace siphon
