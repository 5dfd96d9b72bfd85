#pragma once

#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "vm/base/result.h"
#include "vm/object/method.h"
#include "vm/thread/thread.h"

// Native methods that the VM implements as plain C++ functions, called with no JNI transition:
//
//   Result<Object*> clone(Thread& thread, Handle<> self);
//   constexpr BuiltinNative kRows[] = {{"clone", "()Ljava/lang/Object;", builtin<clone>}};
//
// After the thread come the receiver, if any, and the parameters: Handle<T>, or T* in a function that cannot collect,
// bool, int8_t, char16_t, int16_t, int32_t, int64_t, float, double. The result is void, one of those but Handle, or a
// Result of one. A builtin wins over what a library registers for the same method.
namespace siphon {

struct BuiltinNative {
  std::string_view name;
  std::string_view descriptor;
  NativeFunction function;
};

struct BuiltinClass {
  std::string_view className;
  std::span<const BuiltinNative> methods;
};

namespace builtin_detail {

template <typename T>
inline constexpr int kSlots = std::is_same_v<T, int64_t> || std::is_same_v<T, double> ? 2 : 1;

template <typename T>
T fromSlot(Value& slot) {
  if constexpr (std::is_pointer_v<T>) {
    return static_cast<T>(slot.asObject());
  } else if constexpr (std::is_same_v<T, float>) {
    return slot.asFloat();
  } else if constexpr (std::is_same_v<T, double>) {
    return slot.asDouble();
  } else if constexpr (std::is_same_v<T, bool>) {
    return slot.asInt() != 0;
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(slot.bits);
  } else {
    return T(slot.refSlot());
  }
}

template <typename T>
Value toSlot(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return Value::ofObject(value);
  } else if constexpr (std::is_same_v<T, float>) {
    return Value::ofFloat(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return Value::ofDouble(value);
  } else if constexpr (std::is_same_v<T, int64_t>) {
    return Value::ofLong(value);
  } else {
    return Value::ofInt(value);
  }
}

template <typename T>
Value toSlot(Result<T> result) {
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return toSlot(result.valueOrDefault());
  }
}

template <typename Return, typename... Parameters>
[[gnu::always_inline]] inline Value call(Return (*function)(Thread&, Parameters...), Thread& thread,
                                         [[maybe_unused]] Value* slots) {
  [[maybe_unused]] auto slotOf = [](size_t parameter) {
    constexpr int kSizes[] = {kSlots<Parameters>..., 0};
    int slot = 0;
    for (size_t i = 0; i < parameter; i++) slot += kSizes[i];
    return slot;
  };
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    if constexpr (std::is_void_v<Return>) {
      function(thread, fromSlot<Parameters>(slots[slotOf(kIndex)])...);
      return Value{};
    } else {
      return toSlot(function(thread, fromSlot<Parameters>(slots[slotOf(kIndex)])...));
    }
  }(std::index_sequence_for<Parameters...>{});
}

}  // namespace builtin_detail

template <auto kFunction>
Value builtin(Thread& thread, Value* arguments, Method& /*method*/) {
  HandleScope scope(thread);
  return builtin_detail::call(kFunction, thread, arguments);
}

/// For `registerNatives` and the like. A result is zero.
inline Value doNothing(Thread& /*thread*/, Value* /*arguments*/, Method& /*method*/) { return {}; }

// One row for each file of builtins, which defines `std::span<const BuiltinClass> <name>Builtins()`.
// clang-format off
#define SIPHON_BUILTIN_GROUPS(X) \
  X(object)                      \
  X(system)                      \
  X(classes)                     \
  X(reflection)                  \
                                 \
  X(unsafe)                      \
  X(perf)                        \
  X(inflater)                    \
  X(methodHandle)                \
  X(throwable)                   \
  X(caller)                      \
                                 \
  X(thread)                      \
  X(reference)
// clang-format on

#define SIPHON_DECLARE_GROUP(name) std::span<const BuiltinClass> name##Builtins();
SIPHON_BUILTIN_GROUPS(SIPHON_DECLARE_GROUP)
#undef SIPHON_DECLARE_GROUP

}  // namespace siphon
