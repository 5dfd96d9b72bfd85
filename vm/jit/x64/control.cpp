#include <algorithm>

#include "vm/jit/x64/generator.h"

namespace siphon::jit {
namespace {

using x86::CondCode;

constexpr size_t kMinCasesForTable = 5;
constexpr int64_t kMaxTableEntriesPerCase = 12;
constexpr size_t kMaxCasesInSequence = 3;

CondCode codeOf(Cond cond) {
  constexpr CondCode kOfPair[] = {CondCode::kEqual,       CondCode::kSignedLT,    CondCode::kSignedGT,
                                  CondCode::kUnsignedLT,  CondCode::kUnsignedGT,  CondCode::kZero,
                                  CondCode::kNotOverflow, CondCode::kNotOverflow, CondCode::kNotOverflow,
                                  CondCode::kEqual,       CondCode::kUnsignedGT,  CondCode::kUnsignedGE};
  CondCode code = kOfPair[static_cast<int>(cond) / 2];
  return isNegation(cond) ? x86::negateCond(code) : code;
}

}  // namespace

/// A block that would be nothing but a jump is not emitted.
const Block* Generator::destinationOf(const Block* block) const {
  while (block->nodes.size() == 1 && block->terminator()->op == Op::kJump && !block->isLoopHeader &&
         allocation_.movesIn(allocation_.lifetimes().extentOf(block)).empty()) {
    block = block->successors[0];
  }
  return block;
}

void Generator::jumpTo(const Block* block) {
  if (destinationOf(block) != nextBlock_) jmp(labelOf(block));
}

/// The end of a loop repeats the header's test, if that is all the header does, and so saves a jump.
bool Generator::isRepeatedAtEnd(const Block* header) const {
  return header->isLoopHeader && header->nodes.size() == 1 && header->terminator()->op == Op::kBranch &&
         setsFlags(header->terminator()->cond) && allocation_.movesIn(allocation_.lifetimes().extentOf(header)).empty();
}

/// If the end of a hot loop jumps to the block. A tiny loop takes twice as long where it spans two cache lines.
void Generator::alignLoop(const Block* block) {
  constexpr size_t kNodesOfTinyLoop = 7;
  const Loop* loop = block->loop;
  if (loop == nullptr || !loop->isInnermost || loop->header->frequency <= 4 * loop->preheader()->frequency) return;
  if (loop->header != (isRepeatedAtEnd(loop->header) ? block->predecessors[0] : block)) return;
  size_t hotNodes = 0;
  for (const Block* part : loop->blocks) hotNodes += 2 * part->frequency >= block->frequency ? part->nodes.size() : 0;
  align(asmjit::AlignMode::kCode, hotNodes <= kNodesOfTinyLoop ? 32 : 16);
}

void Generator::emitJump() {
  const Block* target = node_->block->successors[0];
  if (isRepeatedAtEnd(target) && target->predecessors[0] != node_->block) {
    select(target->terminator());
    return emitBranch();
  }
  jumpTo(target);
}

void Generator::emitBranch() {
  const Block* ifTrue = node_->block->successors[0];
  const Block* ifFalse = node_->block->successors[1];
  bool jumpsIfTrue = destinationOf(ifFalse) == nextBlock_ ||
                     (destinationOf(ifTrue) != nextBlock_ && ifTrue->frequency >= ifFalse->frequency);
  jumpIf(jumpsIfTrue, labelOf(jumpsIfTrue ? ifTrue : ifFalse));
  jumpTo(jumpsIfTrue ? ifFalse : ifTrue);
}

void Generator::emitSwitch() {
  const auto& cases = node_->subjectAs<SwitchTable>().cases;
  const auto& successors = node_->block->successors;
  if (cases.size() > kMaxCasesInSequence) {
    for (const SwitchTable::Case& entry : cases) {
      const Block* target = successors[entry.successor];
      auto sharesTarget = [&](const SwitchTable::Case& other) { return other.successor == entry.successor; };
      if (target->frequency < 0.6F * node_->block->frequency ||
          std::count_if(cases.begin(), cases.end(), sharesTarget) > 1)
        continue;
      cmp(inputGp(0), entry.key);
      je(labelOf(target));
    }
  }
  if (cases.size() >= kMinCasesForTable &&
      int64_t{cases.back().key} - cases.front().key < kMaxTableEntriesPerCase * std::ssize(cases)) {
    return emitJumpTable();
  }
  emitSearch(cases);
  jumpTo(successors[0]);
}

/// Falls through if no case matches.
void Generator::emitSearch(std::span<const SwitchTable::Case> cases) {
  const auto& successors = node_->block->successors;
  auto jumpIfKeyIs = [&](const SwitchTable::Case& entry) {
    cmp(inputGp(0), entry.key);
    je(labelOf(successors[entry.successor]));
  };
  if (cases.size() <= kMaxCasesInSequence) {
    std::for_each(cases.begin(), cases.end(), jumpIfKeyIs);
    return;
  }
  size_t middle = cases.size() / 2;
  Label above = newLabel();
  jumpIfKeyIs(cases[middle]);
  jg(above);
  emitSearch(cases.first(middle));
  jmp(labelOf(successors[0]));
  bind(above);
  emitSearch(cases.subspan(middle + 1));
}

void Generator::emitJumpTable() {
  const auto& cases = node_->subjectAs<SwitchTable>().cases;
  lea(x86::r11d, x86::ptr(reg64(input(0).gpr()), -cases.front().key));
  cmp(x86::r11d, cases.back().key - cases.front().key);
  ja(labelOf(node_->block->successors[0]));
  lea(x86::r10, x86::ptr(slowPath()));
  movsxd(x86::r11, x86::dword_ptr(x86::r10, x86::r11, 2));
  add(x86::r10, x86::r11);
  jmp(x86::r10);
}

void Generator::emitTableEntries(Label table) {
  const auto& keys = node_->subjectAs<SwitchTable>();
  for (int64_t key = keys.cases.front().key; key <= keys.cases.back().key; key++) {
    const Block* target = node_->block->successors[keys.successorFor(static_cast<int32_t>(key))];
    embedInt32(static_cast<int32_t>(offsetOf(labelOf(target)) - offsetOf(table)));
  }
}

void Generator::emitSelect() {
  const Node* ifTrue = node_->input(2);
  const Node* ifFalse = node_->input(3);
  if (!setsFlags(node_->cond) || isFloating(node_->type)) {
    Label otherwise = newLabel();
    Label done = newLabel();
    jumpIf(false, otherwise);
    move(ifTrue, input(2), result());
    short_().jmp(done);
    bind(otherwise);
    move(ifFalse, input(3), result());
    bind(done);
    return;
  }
  if (node_->type == Type::kInt &&
      ((ifTrue->isConstant(1) && ifFalse->isConstant(0)) || (ifTrue->isConstant(0) && ifFalse->isConstant(1)))) {
    // A byte is merged into its register, so unless that is cleared first, it waits for whatever wrote there last.
    const Gpr bit = result() == input(0) || result() == input(1) ? kSecondScratchRegister : result().gpr();
    xor_(reg32(bit), reg32(bit));
    CondCode code = compare();
    set(ifTrue->isConstant(1) ? code : x86::negateCond(code), reg32(bit).r8());
    return move(node_, bit, result());
  }
  CondCode code = compare();
  // One value goes into the result, and the other replaces it on the condition.
  bool startsTrue = input(2) == result() || (ifTrue->isConstant() && input(3) != result());
  size_t replacing = startsTrue ? 3 : 2;
  Location source = input(replacing).exists() ? input(replacing) : kScratchRegister;
  move(node_->input(replacing), input(replacing), source);
  move(node_->input(5 - replacing), input(5 - replacing), result());
  cmov(startsTrue ? x86::negateCond(code) : code, resultGp(), gp(source, node_->type));
}

/// Whether one condition code tells the outcome.
bool Generator::setsFlags(Cond cond) {
  return !isTypeTest(cond) && cond != Cond::kFloatEqual && cond != Cond::kFloatNotEqual;
}

CondCode Generator::compare() {
  const Node* left = node_->input(0);
  const Node* right = node_->input(1);
  auto side = [this](size_t index, bool loads) {
    return loads ? asmjit::Operand(objectField(input(index).gpr(), static_cast<int32_t>(node_->immediate),
                                               classfile::sizeInBytes(node_->access)))
                 : operand(index);
  };
  if (isFloating(left->type)) {
    emit(isWide(left->type) ? x86::Inst::kIdVucomisd : x86::Inst::kIdVucomiss, operand(0), operand(1));
  } else if (std::optional<Op> op = checkedOp(node_->cond)) {
    x86::Gp scratch = gp(kScratchRegister, left->type);
    mov(scratch, inputGp(0));
    emit(instructionFor(*op), scratch, operand(1));
  } else if (!isComparison(node_->cond)) {
    emit(x86::Inst::kIdTest, operand(0), operand(1));
  } else if (right->isConstant(0) && !node_->loadsLeft) {
    test(inputGp(0), inputGp(0));
  } else if (right->isSymbol()) {
    emitWithSymbol(x86::Inst::kIdCmp, side(0, node_->loadsLeft), right);
  } else {
    emit(x86::Inst::kIdCmp, side(0, node_->loadsLeft), side(1, node_->loadsRight));
  }
  return codeOf(node_->cond);
}

void Generator::jumpIf(bool outcome, Label target) {
  if (isTypeTest(node_->cond)) return jumpOnTypeTest(outcome, target);
  CondCode code = compare();
  if (setsFlags(node_->cond)) {
    j(outcome ? code : x86::negateCond(code), target);
  } else if (outcome == (node_->cond == Cond::kFloatNotEqual)) {
    jp(target);
    jne(target);
  } else {
    Label unordered = newLabel();
    short_().jp(unordered);
    je(target);
    bind(unordered);
  }
}

void Generator::jumpOnTypeTest(bool outcome, Label target) {
  Cond cond = isNegation(node_->cond) ? negate(node_->cond) : node_->cond;
  bool jumpsIfPassed = outcome == (cond == node_->cond);
  Label next = newLabel();
  Label passed = jumpsIfPassed ? target : next;
  Label failed = jumpsIfPassed ? next : target;
  Gpr tested = input(0).gpr();
  ClassOperand wanted = classOperand(1);
  if (cond != Cond::kSubtype && !node_->skipsNullTest) {
    test(reg32(tested), reg32(tested));
    jz(cond == Cond::kNullOrInstance ? passed : failed);
  }
  if (cond != Cond::kSubtype && wanted.constant != nullptr && RefType::instanceOf(node_->input(1)->asClass()).isExact) {
    emitWith(x86::Inst::kIdCmp, objectField(tested, Object::kClassOffset, 4), wanted);
    j(jumpsIfPassed ? CondCode::kEqual : CondCode::kNotEqual, target);
    bind(next);
    return;
  }
  if (cond != Cond::kSubtype) loadClass(kSecondScratchRegister, std::exchange(tested, kSecondScratchRegister));
  if (wanted.constant == nullptr) {
    jumpUnlessSubtype(tested, wanted, failed);
    if (jumpsIfPassed) jmp(target);
  } else if (compareSupertype(tested, *wanted.constant); wanted.constant->depth != Class::kSecondary) {
    j(jumpsIfPassed ? CondCode::kEqual : CondCode::kNotEqual, target);
  } else {
    if (jumpsIfPassed) {
      je(target);
      cmp(x86::dword_ptr(x86::r10), 0);
    }
    jne(typeSearches_.emplace_back(TypeSearch{newLabel(), tested, wanted.constant, passed, failed}).entry);
  }
  bind(next);
}

void Generator::emitTypeSearches() {
  for (const TypeSearch& search : typeSearches_) {
    bind(search.entry);
    jumpUnlessSubtype(search.tested, *search.wanted, search.failed);
    jmp(search.passed);
  }
}

}  // namespace siphon::jit
