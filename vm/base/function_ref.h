#pragma once

#include <type_traits>
#include <utility>

namespace siphon {

template <typename Signature>
class FunctionRef;

/// A callback parameter. Refers to the callable, so it must not outlive the call that it is passed to.
template <typename Return, typename... Args>
class FunctionRef<Return(Args...)> {
 public:
  template <typename Callable>
    requires(!std::is_same_v<std::remove_cvref_t<Callable>, FunctionRef> && std::is_invocable_v<Callable&, Args...>)
  FunctionRef(Callable&& callable)  // NOLINT(bugprone-forwarding-reference-overload): constrained above.
      : callable_(const_cast<void*>(static_cast<const void*>(&callable))),
        call_([](void* self, Args... args) -> Return {
          return (*static_cast<std::remove_reference_t<Callable>*>(self))(std::forward<Args>(args)...);
        }) {}

  Return operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  void* callable_;
  Return (*call_)(void*, Args...);
};

}  // namespace siphon
