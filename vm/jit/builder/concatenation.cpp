#include "vm/jit/builder/parser.h"
#include "vm/jit/routines/strings.h"
#include "vm/object/mirror.h"
#include "vm/runtime/loader/class_loader.h"

// Up to Java 8, `a + b` is `new StringBuilder().append(a).append(b).toString()`, which copies long strings several
// times. If getting the pieces has no effect, the string is made at once and the builder never is. Whatever then goes
// wrong deoptimises to the `new`, and that chain is compiled as it stands from then on.
namespace siphon::jit {
namespace {

constexpr std::string_view kString = "Ljava/lang/String;";

bool isBuilder(const Class& type) {
  return type.loader()->isBoot() && (type.name == "java/lang/StringBuilder" || type.name == "java/lang/StringBuffer");
}

/// The type of the piece that a method of a builder adds: kVoid for none, and kInvalid if it does anything else.
BasicType pieceOf(const Method& method) {
  if (!isBuilder(*method.holder)) return BasicType::kInvalid;
  std::string_view parameters = method.descriptor().substr(1, method.descriptor().find(')') - 1);
  if (parameters.empty() && (method.isConstructor() || method.name() == "toString")) return BasicType::kVoid;
  bool appends = method.name() == "append";
  if (parameters == kString && (appends || method.isConstructor())) return BasicType::kReference;
  return appends && (parameters == "I" || parameters == "C") ? classfile::basicTypeOf(parameters) : BasicType::kInvalid;
}

bool onlyComputes(const Instruction& instruction) {
  constexpr Opcode kOthers[] = {Opcode::kBipush, Opcode::kSipush, Opcode::kIadd,   Opcode::kIsub,       Opcode::kImul,
                                Opcode::kIand,   Opcode::kI2c,    Opcode::kAaload, Opcode::kIaload,     Opcode::kCaload,
                                Opcode::kLdc,    Opcode::kLdcW,   Opcode::kBaload, Opcode::kArraylength};
  Opcode opcode = instruction.opcode();
  return instruction.has(classfile::kLoadsLocal) || (opcode >= Opcode::kIconstM1 && opcode <= Opcode::kIconst5) ||
         std::ranges::count(kOthers, opcode) > 0;
}

}  // namespace

/// By how many slots the instruction grows a stack of that `depth`, if it can be run again and reaches no deeper.
std::optional<int> Parser::growthByOperand(const Instruction& instruction, int depth) {
  Opcode opcode = instruction.opcode();
  if (profile_.hasTrapped(instruction.bci(), TrapReason::kException)) return std::nullopt;
  bool readsField = opcode == Opcode::kGetfield || opcode == Opcode::kGetstatic;
  if ((readsField || opcode == Opcode::kLdc || opcode == Opcode::kLdcW) &&
      !graph_.queries.isLinked(method_, instruction.bci()))
    return std::nullopt;
  if (!readsField) {
    if (!onlyComputes(instruction) || instruction.info().pops > depth) return std::nullopt;
    return instruction.info().pushes - instruction.info().pops;
  }
  const Field& field = *profile_.site<FieldSite>(instruction.bci()).field;
  if (field.isStatic() ? !graph_.queries.isInitialized(*field.holder) : depth == 0) return std::nullopt;
  return classfile::slotCount(field.type) - (field.isStatic() ? 0 : 1);
}

/// The bci after the toString() of a chain that starts at this `new`, or 0.
int Parser::endOfConcatenation(const Instruction& start) {
  constexpr int kMaxPieces = 24;
  const auto* site = linkedSite<ClassSite>();
  if (site == nullptr || !isBuilder(*site->type) || !build_.request.speculates || isDisabled("intrinsics") ||
      hasTrapped(TrapReason::kException) || hasTrapped(TrapReason::kIntrinsic))
    return 0;
  int bci = start.nextBci();
  if (bci == block_->end || Instruction(method_.code(), bci).opcode() != Opcode::kDup) return 0;
  int depth = 0;
  int pieces = 0;
  for (const Instruction& instruction : classfile::Instructions(method_.code().first(block_->end), bci + 1)) {
    if (!instruction.has(classfile::kInvoke)) {
      std::optional<int> growth = growthByOperand(instruction, depth);
      if (!growth) return 0;
      depth += *growth;
      continue;
    }
    if (!graph_.queries.isLinked(method_, instruction.bci())) return 0;
    const Method& callee = *profile_.site<CallSite>(instruction.bci()).target->method;
    BasicType piece = pieceOf(callee);
    if (piece == BasicType::kInvalid || depth != classfile::slotCount(piece) || ++pieces > kMaxPieces) return 0;
    if (piece == BasicType::kVoid && !callee.isConstructor()) return instruction.nextBci();
    depth = 0;
  }
  return 0;
}

void Parser::concatenate(const Instruction& start, int end) {
  stateBefore();  // Stays that of the `new`.
  isInChain_ = true;
  Vector<Piece> pieces;
  for (const Instruction& instruction : classfile::Instructions(method_.code().first(end), start.nextBci() + 1)) {
    bci_ = instruction.bci();
    if (!instruction.has(classfile::kInvoke)) {
      parseInstruction(instruction);
    } else if (BasicType type = pieceOf(*profile_.site<CallSite>(bci_).target->method); type != BasicType::kVoid) {
      pieces.push_back({type, pop()});
    }
  }
  isInChain_ = false;
  push(joinPieces(pieces));
}

Node* Parser::joinPieces(std::span<Piece> pieces) {
  Class& string = *known(KnownClass::kString);
  const Field& valueField = *string.findField("value", "[B");
  const Field& coderField = *string.findField("coder", "B");
  auto require = [this](const Condition& condition) { out_.guard(condition, stateBefore(), TrapReason::kIntrinsic); };
  auto call = [this](Op op, auto* routine, std::initializer_list<Node*> inputs) {
    return out_.callLeaf(op, routine, Type::kInt, inputs);
  };

  Node* coder = graph_.intConstant(0);
  Node* length = graph_.longConstant(0);
  for (Piece& piece : pieces) {
    piece.coder = graph_.intConstant(0);
    Node* chars = graph_.intConstant(1);
    if (piece.type == BasicType::kReference) {
      require({Cond::kNotEqual, piece.value, graph_.nullConstant()});
      piece.coder = accessField(coderField, piece.value, nullptr, false);
      piece.value = accessField(valueField, piece.value, nullptr, false);
      chars = out_.binary(Op::kUshr, out_.arrayLength(piece.value), piece.coder);
    } else if (piece.type == BasicType::kChar) {
      piece.coder =
          out_.materialize({Cond::kAbove, out_.narrow(piece.value, piece.type), graph_.intConstant(UINT8_MAX)});
    } else {
      chars = call(Op::kCallPure, routines::decimalLength, {piece.value});
    }
    coder = out_.binary(Op::kOr, coder, piece.coder);
    length = out_.binary(Op::kAdd, length, out_.convert(chars, Type::kLong));
  }
  // An empty builder gives the literal "" itself.
  require({Cond::kBelow, out_.binary(Op::kAdd, length, -1), graph_.longConstant(Array::kMaxLength / 2 - 1)});

  Node* bytes = allocate(graph_.classConstant(primitiveArrayClass(BasicType::kByte)), BasicType::kByte,
                         out_.binary(Op::kShl, out_.convert(length, Type::kInt), coder));
  Node* position = graph_.intConstant(0);
  for (const Piece& piece : pieces) {
    if (piece.type == BasicType::kReference) {
      position = call(Op::kCallLeaf, routines::putString, {bytes, position, coder, piece.value, piece.coder});
    } else {
      position = call(Op::kCallLeaf, piece.type == BasicType::kChar ? routines::putChar : routines::putDecimal,
                      {bytes, position, coder, piece.value});
    }
  }
  Node* result = allocate(graph_.classConstant(string));
  accessField(valueField, result, bytes, false);
  accessField(coderField, result, coder, false);
  return result;
}

}  // namespace siphon::jit
