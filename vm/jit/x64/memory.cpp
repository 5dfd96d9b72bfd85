#include "vm/code/stubs.h"
#include "vm/jit/x64/generator.h"
#include "vm/object/known.h"

namespace siphon::jit {

/// May use the second scratch register.
x86::Mem Generator::addressOfAccess() {
  if (node_->op == Op::kCurrentThread) return threadField(offsetof(Thread, javaThread), 4);
  Gpr base = input(0).gpr();
  uint32_t size = classfile::sizeInBytes(node_->access);
  auto offset = static_cast<int32_t>(node_->immediate);
  switch (node_->op) {
    case Op::kArrayLength:
      return objectField(base, Array::kLengthOffset, 4);
    case Op::kLoadClass:
      return objectField(base, Object::kClassOffset, 4);
    case Op::kClassOfMirror:
      return objectField(base, static_cast<int32_t>(offsets.Class_vmClass), 4);
    case Op::kLoadMirror:
      mov(x86::r11d, x86::dword_ptr(reg64(base), offsetof(Class, mirrorSlot)));
      return x86::dword_ptr(x86::r11);
    case Op::kLoadMetadata:
      return x86::ptr(reg64(base), offset, size);
    case Op::kLoadField:
    case Op::kStoreField:
      return objectField(base, offset, size);
    default:
      break;
  }
  bool isElement = node_->isElementAccess();
  int shift = isElement ? classfile::sizeShift(node_->access) : 0;
  if (isElement) offset += Array::kDataOffset;
  const Node* index = node_->input(1);
  if (node_->input(0)->type == Type::kLong) return x86::ptr(reg64(base), reg64(input(1).gpr()), shift, offset, size);
  if (index->isConstant()) return objectField(base, offset + static_cast<int32_t>(index->immediate << shift), size);
  x86::Gpq indexRegister = reg64(input(1).gpr());
  if (node_->input(0)->isNull()) return x86::ptr(indexRegister, offset, size);
  if (shift == 0) return x86::ptr(indexRegister, reg64(base), kRefShift, offset, size);
  lea(x86::r11, objectField(base, 0, 0));
  return x86::ptr(x86::r11, indexRegister, shift, offset, size);
}

void Generator::emitLoad(const x86::Mem& address) {
  if (isFloating(node_->type)) {
    emit(isWide(node_->type) ? x86::Inst::kIdVmovsd : x86::Inst::kIdVmovss, xmm(result()), address);
  } else if (address.size() >= 4) {
    mov(resultGp(), address);
  } else {
    emit(IntRange::of(node_->access).low < 0 ? x86::Inst::kIdMovsx : x86::Inst::kIdMovzx, resultGp(), address);
  }
}

void Generator::storePart(const x86::Mem& address, const x86::Gp& whole) {
  mov(address, address.size() == 1 ? x86::Gp(whole.r8()) : address.size() == 2 ? x86::Gp(whole.r16()) : whole);
}

void Generator::emitStore() {
  x86::Mem address = addressOfAccess();
  const Node* value = node_->inputs.back();
  Location source = input(node_->inputs.size() - 1);
  if (node_->update != Op::kConstant) {
    emit(instructionFor(node_->update), address, operand(node_->inputs.size() - 1));
  } else if (value->isConstant()) {
    int unused = 64 - 8 * static_cast<int>(address.size());
    mov(address, value->immediate << unused >> unused);
  } else if (isFloating(value->type)) {
    emit(isWide(value->type) ? x86::Inst::kIdVmovsd : x86::Inst::kIdVmovss, address, xmm(source));
  } else if (value->type == Type::kRef && !node_->skipsBarrier && !node_->input(0)->isNull()) {
    storeReference(address, source.gpr());
  } else {
    storePart(address, gp(source, value->type));
  }
}

void Generator::emitAtomic() {
  Type type = node_->type;
  x86::Mem address = addressOfAccess();
  lea(x86::r10, address);
  address = x86::ptr(x86::r10, 0, address.size());
  x86::Gp value = gp(kSecondScratchRegister, type);
  if (node_->op == Op::kCompareAndSwap) {
    // The instruction needs rax, which is set aside meanwhile.
    mov(x86::r11, x86::rax);
    move(node_, input(2), Gpr::kRax);
    lock().cmpxchg(address, input(3) == Gpr::kRax ? value : inputGp(3), gp(Gpr::kRax, type));
    xchg(x86::r11, x86::rax);
  } else {
    mov(value, inputGp(2));
    lock().emit(node_->op == Op::kAtomicAdd ? x86::Inst::kIdXadd : x86::Inst::kIdXchg, address, value);
  }
  mov(resultGp(), value);
  if (type == Type::kRef) markCard(address);
}

/// Returns the label of its slow path.
Label Generator::beginAllocation(Label resume) {
  Label slow = slowPath(resume);
  bind(slowPaths_.back().retry = newLabel());
  return slow;
}

void Generator::emitSlowAllocation(Label retry) {
  callStub(stubs.extendBuffer);
  jne(retry);
  RuntimeFunction newArray = node_->isFilledArray() ? runtime::newArrayToFill : runtime::newArray;
  emitRuntimeCall(node_->op == Op::kNewArray ? newArray : runtime::newInstance);
  mov(resultGp(), x86::r10d);
}

void Generator::emitBox() {
  const auto& field = node_->subjectAs<Field>();
  Label fresh = newLabel();
  Label allocated = newLabel();
  Label done = newLabel();
  x86::Gp index = gp(kScratchRegister, node_->input(1)->type);
  lea(index, x86::ptr(reg64(input(1).gpr()), -VirtualObject::firstCachedBox(field.holder->name)));
  cmp(index, node_->immediate);
  short_().jae(fresh);
  moveConstant(node_->input(2), kSecondScratchRegister);
  shl(x86::r11, kRefShift);
  mov(resultGp(), x86::dword_ptr(x86::r11, x86::r10, 2, Array::kDataOffset));
  short_().jmp(done);
  bind(fresh);
  allocateInstance(result().gpr(), classOperand(0), beginAllocation(allocated));
  bind(allocated);
  storePart(objectField(result().gpr(), static_cast<int32_t>(field.offset), classfile::sizeInBytes(field.type)),
            inputGp(1));
  bind(done);
}

void Generator::emitAllocation() {
  Label done = newLabel();
  Label slow = beginAllocation(done);
  if (node_->op == Op::kNewInstance) {
    allocateInstance(result().gpr(), classOperand(0), slow);
  } else if (const Node* length = node_->input(1); length->isConstant()) {
    allocateArray(result().gpr(), node_->input(0)->asClass(), static_cast<int32_t>(length->immediate), slow);
  } else {
    allocateArray(result().gpr(), classOperand(0), classfile::sizeShift(node_->access), input(1).gpr(), slow);
  }
  bind(done);
}

}  // namespace siphon::jit
