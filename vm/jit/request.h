#pragma once

#include <string>
#include <string_view>

#include "vm/code/compiled_method.h"

namespace siphon::jit {

/// What to compile, and how.
struct Request {
  Method* method = nullptr;
  int osrBci = CompiledMethod::kNotOsr;
  /// The locks that the interpreter's frame holds at `osrBci`.
  int osrLockCount = 0;
  /// Whether paths that have never run may be left to the interpreter.
  bool speculates = true;
  /// Whether checks may move ahead of loops as guesses; see TrapReason::kGuess.
  bool guesses = false;
  /// Whether the code tracks its call path even if it makes no exception; see thread/call_path.h.
  bool tracksPath = false;

  bool isOsr() const { return osrBci != CompiledMethod::kNotOsr; }
  /// For logs.
  std::string title() const;
};

/// Whether `matches` holds for one of the texts in a flag's list, which has commas between them.
bool anyListed(std::string_view list, FunctionRef<bool(std::string_view)> matches);
/// By -XX:DisablePasses.
bool isDisabled(std::string_view pass);

}  // namespace siphon::jit
