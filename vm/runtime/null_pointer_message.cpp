#include "vm/runtime/null_pointer_message.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "formats/classfile/bytecode.h"
#include "vm/object/class.h"
#include "vm/runtime/reflection.h"

namespace siphon {
namespace {

using classfile::Instruction;
using classfile::Opcode;

/// The bci of the instruction that pushed a slot, or this if paths disagree.
constexpr int kUnknownSource = -1;
/// How many steps of an access path are shown.
constexpr int kMaxDetail = 5;
/// Bounds the memory of the analysis. Beyond it, a message names no cause.
constexpr size_t kMaxTrackedSlots = 1'000'000;

bool isWithin(Opcode opcode, Opcode first, Opcode last) { return opcode >= first && opcode <= last; }
bool isArrayLoad(Opcode opcode) { return isWithin(opcode, Opcode::kIaload, Opcode::kSaload); }
bool isArrayStore(Opcode opcode) { return isWithin(opcode, Opcode::kIastore, Opcode::kSastore); }

struct StackEffect {
  int pops;
  int pushes;
};

StackEffect stackEffectOf(const Instruction& instruction, const classfile::ConstantPoolView& pool) {
  const Opcode opcode = instruction.opcode();
  if (instruction.has(classfile::kInvoke)) {
    const classfile::MethodDescriptor descriptor(pool.descriptorOf(instruction.poolIndex()));
    const int receiver = opcode == Opcode::kInvokestatic || opcode == Opcode::kInvokedynamic ? 0 : 1;
    return {receiver + descriptor.parameterSlots(), classfile::slotCount(descriptor.returnType())};
  }
  if (isWithin(opcode, Opcode::kGetstatic, Opcode::kPutfield)) {
    const int value = classfile::slotCount(classfile::basicTypeOf(pool.descriptorOf(instruction.poolIndex())));
    const int receiver = opcode >= Opcode::kGetfield ? 1 : 0;
    const bool writes = opcode == Opcode::kPutstatic || opcode == Opcode::kPutfield;
    return writes ? StackEffect{receiver + value, 0} : StackEffect{receiver, value};
  }
  if (opcode == Opcode::kMultianewarray) return {instruction.dimensions(), 1};
  return {instruction.info().pops, instruction.info().pushes};
}

/// What is known before one instruction.
struct Origins {
  /// For each operand slot, its source.
  std::vector<int> stack;
  /// Bit n: local n has been stored to, so it may no longer be the parameter.
  uint64_t writtenLocals = 0;

  bool isWritten(int local) const { return local >= 64 || (writtenLocals >> local & 1) != 0; }
};

/// Finds the sources of operands by sweeping the code in order, until it comes to one instruction.
class OriginAnalysis {
 public:
  OriginAnalysis(const Method& method, int targetBci) : method_(method), before_(method.codeLength + 1) {
    before_[0].emplace();
    for (int i = 0; i < method.handlerCount; i++) before_[method.handler(i).handlerBci] = Origins{{kUnknownSource}};
    while (sweep(targetBci)) {
    }
  }

  /// `depth` counts from the top of the stack.
  int sourceOf(int bci, int depth) const {
    if (!before_[bci] || depth >= std::ssize(before_[bci]->stack)) return kUnknownSource;
    return before_[bci]->stack.rbegin()[depth];
  }
  bool isWritten(int bci, int local) const { return before_[bci]->isWritten(local); }

 private:
  /// Whether another sweep may get further.
  bool sweep(int targetBci) {
    reachedMore_ = false;
    for (const Instruction instruction : classfile::Instructions(method_.code())) {
      if (!before_[instruction.bci()]) continue;
      if (instruction.bci() == targetBci || trackedSlots_ > kMaxTrackedSlots) return false;
      const Origins after = execute(instruction, *before_[instruction.bci()]);
      instruction.forEachBranchTarget([&](int bci) { flowInto(bci, after); });
      if (instruction.has(classfile::kNoFallThrough)) continue;
      // A subroutine returns without its return address.
      flowInto(instruction.nextBci(), instruction.callsSubroutine() ? *before_[instruction.bci()] : after);
    }
    return reachedMore_;
  }

  Origins execute(const Instruction& instruction, Origins state) const {
    std::vector<int>& stack = state.stack;
    const Opcode opcode = instruction.opcode();
    const auto [pops, pushes] = stackEffectOf(instruction, method_.holder->constants);
    if (opcode == Opcode::kCheckcast || pops > std::ssize(stack)) return state;
    if (opcode == Opcode::kSwap) {
      std::swap(stack.rbegin()[0], stack.rbegin()[1]);
    } else if (isWithin(opcode, Opcode::kDup, Opcode::kDup2X2)) {
      const std::vector<int> copies(stack.end() - (pushes - pops), stack.end());
      stack.insert(stack.end() - pops, copies.begin(), copies.end());
    } else {
      stack.resize(stack.size() - pops);
      stack.insert(stack.end(), pushes, instruction.bci());
    }
    if (instruction.has(classfile::kStoresLocal) && instruction.localIndex() < 64) {
      state.writtenLocals |= (pops == 2 ? uint64_t{3} : uint64_t{1}) << instruction.localIndex();
    }
    return state;
  }

  void flowInto(int bci, Origins state) {
    if (const std::optional<Origins>& earlier = before_[bci]) {
      state.writtenLocals |= earlier->writtenLocals;
      for (size_t i = 0; i < std::min(state.stack.size(), earlier->stack.size()); i++) {
        if (state.stack[i] != earlier->stack[i]) state.stack[i] = kUnknownSource;
      }
    } else {
      reachedMore_ = true;
      trackedSlots_ += state.stack.size();
    }
    before_[bci] = std::move(state);
  }

  const Method& method_;
  std::vector<std::optional<Origins>> before_;
  size_t trackedSlots_ = 0;
  bool reachedMore_ = false;
};

constexpr std::string_view kCommonPackage = "java.lang.";

std::string shortClassName(std::string_view internalName) {
  const std::string name = classfile::dottedName(internalName);
  return name == "java.lang.Object" || name == "java.lang.String" ? name.substr(kCommonPackage.size()) : name;
}

std::string describeMethod(const classfile::MemberRef& method) {
  std::string parameters;
  for (const classfile::TypeDescriptor parameter : classfile::MethodDescriptor(method.descriptor)) {
    const std::string name = classfile::externalTypeName(parameter.text);
    const bool isCommon = name.starts_with("java.lang.Object") || name.starts_with("java.lang.String");
    parameters += (parameters.empty() ? "" : ", ") + name.substr(isCommon ? kCommonPackage.size() : 0);
  }
  return fmt::format("{}.{}({})", shortClassName(method.className), method.name, parameters);
}

std::string_view arrayKindOf(const Instruction& instruction) {
  return instruction.elementType() == BasicType::kByte ? "byte/boolean"
                                                       : classfile::javaName(instruction.elementType());
}

/// Empty if the instruction is not one that fails on null. A constructor call is the program's own `new`.
std::string describeAction(const Instruction& instruction, const classfile::ConstantPoolView& pool) {
  if (isArrayLoad(instruction.opcode())) return fmt::format("load from {} array", arrayKindOf(instruction));
  if (isArrayStore(instruction.opcode())) return fmt::format("store to {} array", arrayKindOf(instruction));
  switch (instruction.opcode()) {
    case Opcode::kArraylength:
      return "read the array length";
    case Opcode::kAthrow:
      return "throw exception";
    case Opcode::kMonitorenter:
      return "enter synchronized block";
    case Opcode::kMonitorexit:
      return "exit synchronized block";
    case Opcode::kGetfield:
      return fmt::format("read field \"{}\"", pool.memberRef(instruction.poolIndex()).name);
    case Opcode::kPutfield:
      return fmt::format("assign field \"{}\"", pool.memberRef(instruction.poolIndex()).name);
    case Opcode::kInvokevirtual:
    case Opcode::kInvokespecial:
    case Opcode::kInvokeinterface: {
      const classfile::MemberRef method = pool.memberRef(instruction.poolIndex());
      return method.name == "<init>" ? "" : fmt::format("invoke \"{}\"", describeMethod(method));
    }
    default:
      return {};
  }
}

/// Turns operands back into the expressions that computed them.
class Expressions {
 public:
  Expressions(const Method& method, int bci) : method_(method), origins_(method, bci) {}

  bool isCallResult(int bci, int depth) const {
    return Instruction(method_.code(), origins_.sourceOf(bci, depth)).has(classfile::kInvoke);
  }

  /// The operand at `depth` before the instruction at `bci`. Empty if it is no simple expression.
  std::string describe(int bci, int depth, int detail) const {
    const int source = origins_.sourceOf(bci, depth);
    // Indices cost no detail, so deeply nested ones are bounded apart.
    if (detail == 0 || source == kUnknownSource || ++steps_ > kMaxSteps) return {};
    const Instruction instruction(method_.code(), source);
    const Opcode opcode = instruction.opcode();
    if (instruction.has(classfile::kLoadsLocal)) return describeLocal(instruction, bci);
    if (opcode == Opcode::kAconstNull) return "null";
    if (isWithin(opcode, Opcode::kIconst0, Opcode::kIconst5) || isWithin(opcode, Opcode::kBipush, Opcode::kSipush)) {
      return std::to_string(instruction.immediate());
    }
    if (opcode == Opcode::kIaload || opcode == Opcode::kAaload) {
      const std::string array = describe(source, 1, detail - 1);
      const std::string index = describe(source, 0, detail);
      return fmt::format("{}[{}]", array.empty() ? "<array>" : array, index.empty() ? "..." : index);
    }
    return describeMember(instruction, detail);
  }

 private:
  static constexpr int kMaxSteps = 64;

  std::string describeMember(const Instruction& instruction, int detail) const {
    const Opcode opcode = instruction.opcode();
    const bool isCall = isWithin(opcode, Opcode::kInvokevirtual, Opcode::kInvokeinterface);
    if (!isCall && opcode != Opcode::kGetstatic && opcode != Opcode::kGetfield) return {};
    const classfile::MemberRef member = method_.holder->constants.memberRef(instruction.poolIndex());
    if (isCall) return describeMethod(member);
    const std::string owner =
        opcode == Opcode::kGetstatic ? shortClassName(member.className) : describe(instruction.bci(), 0, detail - 1);
    return fmt::format("{}{}{}", owner, owner.empty() ? "" : ".", member.name);
  }

  std::string describeLocal(const Instruction& load, int userBci) const {
    const int local = load.localIndex();
    if (const std::string_view name = sourceNameOf(local, load.bci()); !name.empty()) return std::string(name);
    if (!origins_.isWritten(userBci, local)) {
      int slot = method_.isStatic() ? 0 : 1;
      if (local < slot) return "this";
      int number = 1;
      for (const classfile::TypeDescriptor parameter : classfile::MethodDescriptor(method_.descriptor())) {
        slot += classfile::slotCount(parameter.type);
        if (local < slot) return fmt::format("<parameter{}>", number);
        number++;
      }
    }
    return fmt::format("<local{}>", local);
  }

  std::string_view sourceNameOf(int local, int bci) const {
    using classfile::AttributeKind;
    const classfile::ConstantPoolView& pool = method_.holder->constants;
    const auto code = findAttribute<classfile::Code>(method_.holder->attributesOf(method_), pool, AttributeKind::kCode);
    for (const classfile::Attribute attribute : code.attributes) {
      if (attribute.kind(pool) != AttributeKind::kLocalVariableTable) continue;
      for (const classfile::LocalVariable variable : attribute.as<classfile::LocalVariableTable>()) {
        const bool inScope = variable.startPc <= bci && bci <= variable.startPc + variable.length;
        if (variable.slot == local && inScope) return pool.utf8(variable.nameIndex);
      }
    }
    return {};
  }

  const Method& method_;
  OriginAnalysis origins_;
  mutable int steps_ = 0;
};

}  // namespace

std::string describeNullPointer(const Method& method, int bci) {
  if (method.kind != MethodKind::kBytecode) return {};
  const Instruction instruction(method.code(), bci);
  const std::string action = describeAction(instruction, method.holder->constants);
  if (action.empty()) return {};
  // What is dereferenced is always the first operand.
  const int depth = stackEffectOf(instruction, method.holder->constants).pops - 1;
  const Expressions expressions(method, bci);
  const std::string culprit = expressions.describe(bci, depth, kMaxDetail);
  if (culprit.empty()) return "Cannot " + action;
  return fmt::format("Cannot {} because {}\"{}\" is null", action,
                     expressions.isCallResult(bci, depth) ? "the return value of " : "", culprit);
}

}  // namespace siphon
