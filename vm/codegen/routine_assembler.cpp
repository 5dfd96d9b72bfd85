#include "vm/codegen/routine_assembler.h"

#include "vm/base/assert.h"

namespace siphon {

using namespace asmjit::x86;

namespace {
constexpr uint32_t kRoutineAlignment = 32;
}  // namespace

Label RoutineAssembler::beginRoutine(std::string_view name, const void** published) {
  emitOutOfLineCode();
  align(asmjit::AlignMode::kCode, kRoutineAlignment);
  Label start = newLabel();
  bind(start);
  routines_.push_back({name, start, published});
  return start;
}

Label RoutineAssembler::outOfLine(std::function<void()> body) {
  return outOfLine_.emplace_back(newLabel(), std::move(body)).first;
}

void RoutineAssembler::emitOutOfLineCode() {
  while (!outOfLine_.empty()) {
    auto [label, body] = std::move(outOfLine_.back());
    outOfLine_.pop_back();
    bind(label);
    body();
  }
}

uint8_t* RoutineAssembler::install(CodeBlob::Kind kind) {
  uint8_t* code = tryToInstall(kind);
  SIPHON_CHECK(code != nullptr);
  return code;
}

uint8_t* RoutineAssembler::tryToInstall(CodeBlob::Kind kind) {
  emitOutOfLineCode();
  CodeBlob* blob = CodeCache::allocate(kind, CodeCache::kAlignment + size());
  if (blob == nullptr) return nullptr;
  uint8_t* code = reinterpret_cast<uint8_t*>(blob) + CodeCache::kAlignment;
  copyTo(code);
  for (size_t i = 0; i < routines_.size(); i++) {
    size_t start = offsetOf(routines_[i].start);
    size_t end = i + 1 < routines_.size() ? offsetOf(routines_[i + 1].start) : size();
    if (routines_[i].published != nullptr) *routines_[i].published = code + start;
    CodeCache::describe(code + start, end - start, routines_[i].name);
  }
  return code;
}

void RoutineAssembler::callAnchored(const Gpq& function, int depth) {
  int padding = depth % 16 == 0 ? 8 : 0;
  lea(rdi, ptr(rsp, depth));
  mov(SIPHON_THREAD_MEMBER(anchor.returnSlot), rdi);
  mov(rdi, reg64(kThreadRegister));
  if (padding != 0) sub(rsp, padding);
  call(function);
  if (padding != 0) add(rsp, padding);
  mov(SIPHON_THREAD_MEMBER(anchor.returnSlot), 0);
}

void RoutineAssembler::jumpIfException(Label target) {
  cmp(SIPHON_THREAD_MEMBER(pendingException), 0);
  jne(target);
}

}  // namespace siphon
