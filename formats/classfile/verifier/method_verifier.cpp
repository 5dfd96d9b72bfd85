#include "formats/classfile/verifier/method_verifier.h"

#include <algorithm>

namespace siphon::classfile::verifier {
namespace {

constexpr const char* kMissingFrame = "Expected stackmap frame at this location.";

}  // namespace

std::optional<VerifyError> MethodVerifier::verify(const Member& method, const Code& code) {
  method_ = &method;
  code_ = code;
  using Self = MethodVerifier;
  for (const auto step : {&Self::enter, &Self::findInstructions, &Self::checkHandlerTable,
                          &Self::checkLocalVariableTables, &Self::readStackMap, &Self::checkCode}) {
    (this->*step)();
    if (types_.loadFailed()) return VerifyError{VerifyError::Kind::kLoadFailed, ""};
    if (error_) break;
  }
  return error_;
}

void MethodVerifier::enter() {
  stackMap_ = findAttribute(code_.attributes, pool_, AttributeKind::kStackMapTable);
  locals_.assign(code_.maxLocals, kTop);
  stack_.resize(code_.maxStack);
  bci_ = 0;
  steps_ = 0;
  localsSize_ = stackSize_ = stackSizeBefore_ = 0;
  localsVersion_ = 1;

  const std::string_view name = file_.nameOf(*method_);
  thisUninitialized_ = name == "<init>" && types_.current() != kObject;
  if (!method_->flags.isStatic() && name != "<clinit>") {
    locals_[localsSize_++] = thisUninitialized_ ? kUninitializedThis : types_.current();
  }
  const Signature signature = types_.ofMethodDescriptor(method_->descriptorIndex);
  for (const Type parameter : signature.parameters) locals_[localsSize_++] = parameter;
  returnType_ = signature.result;
}

void MethodVerifier::findInstructions() {
  startsInstruction_.assign(code_.code.size(), 0);
  for (const Instruction instruction : Instructions(code_.code)) {
    if (!instruction.isWellFormed()) return reject({.bci = instruction.bci()}, "Bad instruction");
    startsInstruction_[instruction.bci()] = 1;
  }
}

void MethodVerifier::checkHandlerTable() {
  handlers_.clear();
  for (const ExceptionHandler& entry : code_.handlers) {
    const auto require = [this](bool condition, const char* name, int bci) {
      if (!condition) rejectFormat(fmt::format("Illegal exception table {} {}", name, bci));
    };
    require(startsInstruction(entry.startPc), "start_pc", entry.startPc);
    require(startsInstruction(entry.endPc) || entry.endPc == codeSize(), "end_pc", entry.endPc);
    require(startsInstruction(entry.handlerPc), "handler_pc", entry.handlerPc);
    const Type catchType = entry.catchType != 0 ? types_.ofClassConstant(entry.catchType) : kThrowable;
    if (!isAssignable(catchType, kThrowable)) {
      reject({.reason = fmt::format("Type {} (constant pool {}) is not assignable to {}", types_.describe(catchType),
                                    entry.catchType, types_.describe(kThrowable)),
              .bci = entry.handlerPc},
             fmt::format("Catch type is not a subclass of Throwable in exception handler {}", entry.handlerPc));
    }
    handlers_.push_back({entry, catchType});
  }
}

void MethodVerifier::checkLocalVariableTables() {
  for (const Attribute& attribute : code_.attributes) {
    if (attribute.kind(pool_) != AttributeKind::kLocalVariableTable) continue;
    for (const LocalVariable& variable : attribute.as<LocalVariableTable>()) {
      const int end = variable.startPc + variable.length;
      if (!startsInstruction(variable.startPc)) {
        rejectFormat(fmt::format("Illegal local variable table start_pc {}", variable.startPc));
      } else if (!startsInstruction(end) && end != codeSize()) {
        rejectFormat(fmt::format("Illegal local variable table length {}", variable.length));
      }
    }
  }
}

void MethodVerifier::checkCode() {
  auto nextFrame = frames_.begin();
  bool fallsThrough = true;
  for (const Instruction instruction : Instructions(code_.code)) {
    bci_ = instruction.bci();
    stackSizeBefore_ = stackSize_;
    if (nextFrame != frames_.end() && nextFrame->bci == bci_) {
      reachFrame(*nextFrame++, fallsThrough);
    } else if (!fallsThrough) {
      reject(nextFrame != frames_.end() ? Details{kMissingFrame} : Details{}, "Expecting a stack map frame");
    }

    // A handler sees the locals as they were before the instruction. Only stores and constructor calls change them.
    const bool stores = instruction.has(kStoresLocal);
    const bool wasUninitialized = thisUninitialized_;
    if (stores) checkHandlers(wasUninitialized);
    checkInstruction(instruction);
    if (!stores) checkHandlers(wasUninitialized);
    if (failed()) return;
    fallsThrough = !instruction.has(kNoFallThrough);
  }
  if (fallsThrough) reject({.bci = codeSize()}, "Control flow falls through code end");
}

void MethodVerifier::reachFrame(const DeclaredFrame& frame, bool fallsThrough) {
  const Frame declared = view(frame);
  if (fallsThrough) checkMatch(currentFrame(), declared, "Instruction type does not match stack map");
  spend(localsSize_ + declared.locals.size());
  std::fill_n(locals_.begin(), localsSize_, kTop);
  std::copy(declared.locals.begin(), declared.locals.end(), locals_.begin());
  std::copy(declared.stack.begin(), declared.stack.end(), stack_.begin());
  localsSize_ = declared.locals.size();
  stackSize_ = stackSizeBefore_ = declared.stack.size();
  thisUninitialized_ = declared.thisUninitialized;
  localsVersion_++;
}

void MethodVerifier::checkHandlers(bool thisUninitialized) {
  spend(handlers_.size());
  for (Handler& handler : handlers_) {
    if (!handler.entry.covers(bci_) || handler.checkedVersion == localsVersion_) continue;
    handler.checkedVersion = localsVersion_;
    if (stack_.empty()) pushSlot(handler.catchType);  // Reports the overflow.
    const Frame thrown{bci_, thisUninitialized, std::span(locals_).first(localsSize_), {&handler.catchType, 1}};
    checkTarget(thrown, handler.entry.handlerPc, "Stack map does not match the one at exception handler {}");
  }
}

void MethodVerifier::checkJump(int target) {
  const auto offset = static_cast<int32_t>(static_cast<uint32_t>(target) - bci_);
  if (offset < -UINT16_MAX || offset > UINT16_MAX) {
    return rejectCode(fmt::format("Illegal target of jump or branch (bci {} + offset {})", bci_, offset));
  }
  Frame from = currentFrame();
  from.stack = std::span(stack_).first(stackSize_);
  checkTarget(from, target, "Inconsistent stackmap frames at branch target {}");
}

void MethodVerifier::checkTarget(const Frame& from, int target, const char* message) {
  const auto frame = std::partition_point(frames_.begin(), frames_.end(),
                                          [target](const DeclaredFrame& each) { return each.bci < target; });
  if (frame == frames_.end() || frame->bci != target) {
    return reject({kMissingFrame}, fmt::format("Expecting a stackmap frame at branch target {}", target));
  }
  checkMatch(from, view(*frame), message);
}

/// `message` may have a place for the bci of `to`.
void MethodVerifier::checkMatch(const Frame& from, const Frame& to, const char* message) {
  if (!spend(to.locals.size() + to.stack.size())) return;
  const auto mismatch = [&](std::string reason, int bci) {
    reject({std::move(reason), from, to, bci}, fmt::format(fmt::runtime(message), to.bci));
  };
  const auto compare = [&](std::span<const Type> found, std::span<const Type> wanted, const char* place) {
    for (size_t i = 0; i < wanted.size(); i++) {
      if (isAssignable(found[i], wanted[i])) continue;
      const std::string expected = fmt::format("{} (stack map, {}[{}])", types_.describe(wanted[i]), place, i);
      return mismatch(describeMismatch(found[i], place, i, expected), to.bci);
    }
  };
  if (from.stack.size() != to.stack.size()) return mismatch("Current frame's stack size doesn't match stackmap.", bci_);
  compare(locals_, to.locals, "locals");
  compare(from.stack, to.stack, "stack");
  if (from.thisUninitialized && !to.thisUninitialized) {
    mismatch("Current frame's flags are not assignable to stack map frame's.", to.bci);
  }
}

}  // namespace siphon::classfile::verifier
