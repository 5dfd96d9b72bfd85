// Words errors in the layout that Java programmers know from HotSpot.
#include "formats/classfile/verifier/method_verifier.h"

namespace siphon::classfile::verifier {
namespace {

std::string hexDump(Bytes code) {
  constexpr size_t kRow = 16;
  std::string text;
  for (size_t start = 0; start < code.size(); start += kRow) {
    std::string row;
    for (size_t i = start; i < start + kRow && i < code.size(); i++) {
      row += fmt::format("{}{:02x}", i % 2 == 0 ? " " : "", code[i]);
    }
    text += fmt::format("    {:07x}:{:40}\n", start, row);
  }
  return text;
}

}  // namespace

Frame MethodVerifier::currentFrame() const {
  return {bci_, thisUninitialized_, std::span(locals_).first(localsSize_), std::span(stack_).first(stackSizeBefore_)};
}

void MethodVerifier::reject(const Details& details, std::string_view message) {
  if (failed()) return;
  const int bci = details.bci.value_or(bci_);
  std::string_view instruction = "<invalid>";
  if (bci < codeSize()) instruction = mnemonic(static_cast<Opcode>(code_.code[bci]));
  std::string text = fmt::format("{}\nException Details:\n  Location:\n    {}.{}{} @{}: {}\n  Reason:\n    {}\n",
                                 message, file_.name(), file_.nameOf(*method_), file_.descriptorOf(*method_), bci,
                                 instruction.empty() ? "<illegal>" : instruction, details.reason);
  if (details.current) text += describeFrame("Current", *details.current);
  if (details.declared) text += describeFrame("Stackmap", *details.declared);
  error_ = VerifyError{VerifyError::Kind::kVerifyError, text + describeMethod()};
}

void MethodVerifier::rejectCode(std::string_view message) { reject({}, message); }

void MethodVerifier::rejectAsTooComplex() {
  reject({"Its stack map frames, locals and handlers take too much work to compare."},
         "Method is too complex to verify");
}

void MethodVerifier::rejectFormat(std::string_view message) {
  if (failed()) return;
  const std::string method = externalMethodName(file_.name(), file_.nameOf(*method_), file_.descriptorOf(*method_));
  error_ = VerifyError{VerifyError::Kind::kClassFormatError, fmt::format("{} in method '{}'", message, method)};
}

void MethodVerifier::rejectOperand(Type expected) {
  if (stackSize_ == 0) return reject({"Attempt to pop empty stack.", currentFrame()}, "Operand stack underflow");
  stackSize_--;
  rejectPopped(types_.describe(expected), "Bad type on operand stack");
}

void MethodVerifier::rejectPopped(std::string_view expected, std::string_view message) {
  if (failed()) return;  // Perhaps nothing was popped.
  reject({describeMismatch(stack_[stackSize_], "stack", stackSize_, expected), currentFrame()}, message);
}

void MethodVerifier::rejectPoppedIn(Opcode opcode, std::string_view expected) {
  rejectPopped(expected, fmt::format("Bad type on operand stack in {}", mnemonic(opcode)));
}

std::string MethodVerifier::describeMismatch(Type found, std::string_view place, size_t index,
                                             std::string_view expected) const {
  const std::string subject = fmt::format("{} (current frame, {}[{}])", types_.describe(found), place, index);
  return expected.empty() ? "Invalid type: " + subject
                          : fmt::format("Type {} is not assignable to {}", subject, expected);
}

std::string MethodVerifier::describeFrame(std::string_view title, const Frame& frame) const {
  const auto list = [this](std::span<const Type> types) {
    std::string text;
    for (const Type type : types) text += (text.empty() ? " " : ", ") + types_.describe(type);
    return text;
  };
  return fmt::format("  {} Frame:\n    bci: @{}\n    flags: {{{} }}\n    locals: {{{} }}\n    stack: {{{} }}\n", title,
                     frame.bci, frame.thisUninitialized ? " flagThisUninit" : "", list(frame.locals),
                     list(frame.stack));
}

std::string MethodVerifier::describeMethod() const {
  std::string text = "  Bytecode:\n" + hexDump(code_.code);
  if (!code_.handlers.empty()) text += "  Exception Handler Table:\n";
  for (const ExceptionHandler& handler : code_.handlers) {
    text += fmt::format("    bci [{}, {}] => handler: {}\n", handler.startPc, handler.endPc, handler.handlerPc);
  }
  return text;
}

}  // namespace siphon::classfile::verifier
