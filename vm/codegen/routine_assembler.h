#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "vm/code/code_cache.h"
#include "vm/codegen/macro_assembler.h"

namespace siphon {

/// A member of the structure that `base` points at.
#define SIPHON_MEMBER(base, Type, member) ::asmjit::x86::ptr(base, offsetof(Type, member), sizeof(Type::member))
#define SIPHON_THREAD_MEMBER(member) ::siphon::threadField(offsetof(Thread, member), sizeof(Thread::member))

/// Assembles named routines into one block of the code cache.
class RoutineAssembler : public MacroAssembler {
 protected:
  /// Starts a routine. install() stores its address in `*published`, if that is given.
  Label beginRoutine(std::string_view name, const void** published = nullptr);
  /// Has `body` emitted after the current routine, and returns its label.
  Label outOfLine(std::function<void()> body);
  /// Returns where the code now starts.
  uint8_t* install(CodeBlob::Kind kind);
  /// The same, or null if the code cache is full.
  uint8_t* tryToInstall(CodeBlob::Kind kind);

  /// Calls the C++ function in `function` with the thread as its first argument, from a stub whose return address
  /// leads into a Java frame and lies `depth` bytes above the stack pointer. That frame can be walked meanwhile.
  void callAnchored(const x86::Gpq& function, int depth = 0);
  void jumpIfException(Label target);
  template <typename Function>
  void loadFunction(const x86::Gpq& result, Function* function) {
    mov(result, reinterpret_cast<uintptr_t>(function));
  }

 private:
  struct Routine {
    std::string_view name;
    Label start;
    const void** published;
  };

  void emitOutOfLineCode();

  std::vector<Routine> routines_;
  std::vector<std::pair<Label, std::function<void()>>> outOfLine_;
};

}  // namespace siphon
