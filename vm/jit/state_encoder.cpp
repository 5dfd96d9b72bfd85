#include "vm/jit/state_encoder.h"

#include <algorithm>

namespace siphon::jit {

SafepointInfo StateEncoder::encode(const Node* node) {
  node_ = node;
  SafepointInfo info{};
  info.resume = node->resume;
  info.catchesInInterpreter = node->state->catches;
  info.trapReason = node->reason;
  if (Allocation::needsRoots(node)) {
    slots_.clear();
    for (Location root : allocation_.rootsAt(node)) {
      if (root.isSlot()) {
        slots_.push_back(root.slot());
      } else {
        info.referenceRegisters |= 1 << root.registerNumber();
      }
    }
    info.rootsOffset = writer_.addRoots(slots_);
  }

  std::vector<VirtualObject> objects;
  for (const VirtualState* contents = node->virtuals; contents != nullptr; contents = contents->next) {
    const auto& shape = contents->object->subjectAs<Shape>();
    VirtualObject& object = objects.emplace_back(VirtualObject{shape.type, shape.length, {}, locate(shape.boxCache)});
    for (size_t i = 0; i < shape.slots.size(); i++) {
      if (contents->values[i]->isConstant(0) && shape.slots[i].offset != VirtualObject::kOriginalOffset) continue;
      object.stores.push_back({shape.slots[i].offset, shape.slots[i].type, locate(contents->values[i])});
    }
  }
  info.stateOffset = encodeScope(*node->state, objects);
  return info;
}

uint32_t StateEncoder::encodeScope(const State& state, std::span<const VirtualObject> objects) {
  uint32_t caller = state.caller != nullptr ? encodeScope(*state.caller, {}) : 0;
  std::span<Node*> locals = state.values.first(state.method->maxLocals);
  while (!locals.empty() && locals.back() == nullptr) locals = locals.first(locals.size() - 1);
  scope_.method = state.method;
  scope_.bci = state.bci;
  locateAll(locals, scope_.locals);
  locateAll(state.values.subspan(state.method->maxLocals, state.stackSize), scope_.stack);
  locateAll(state.values.last(state.lockCount), scope_.locks);
  scope_.skippedLocks = state.skippedLocks;
  return writer_.addScope(caller, scope_, objects);
}

void StateEncoder::locateAll(std::span<Node* const> values, std::vector<ValueLocation>& locations) {
  locations.resize(values.size());
  std::transform(values.begin(), values.end(), locations.begin(), [this](const Node* value) { return locate(value); });
}

ValueLocation StateEncoder::locate(const Node* value) {
  using Kind = ValueLocation::Kind;
  using Width = ValueLocation::Width;
  if (value == nullptr || value->isConstant(0)) return {};
  Width width = value->type == Type::kRef ? Width::kReference : isWide(value->type) ? Width::k64 : Width::k32;
  if (value->op == Op::kOffset) {
    ValueLocation location = locate(value->input(0));
    location.addend = static_cast<int32_t>(value->input(1)->immediate);
    return location;
  }
  if (value->op == Op::kVirtualObject) {
    int index = 0;
    for (const VirtualState* contents = node_->virtuals; contents->object != value; contents = contents->next) index++;
    return {Kind::kVirtual, width, index};
  }
  if (value->isConstant()) {
    if (value->type == Type::kRef) return {Kind::kObject, width, objects_.slotOf(value->immediate)};
    return {Kind::kConstant, width, width == Width::k32 ? static_cast<uint32_t>(value->immediate) : value->immediate};
  }
  // The slot is the same at more places than a register, so more records are shared.
  const Lifetime& lifetime = allocation_.lifetimes().of(value);
  if (lifetime.isStoredAtDefinition) return {Kind::kStack, width, lifetime.slot};
  Location location = lifetime.locationAt(allocation_.lifetimes().positionOf(node_) + kAtCall);
  if (location.isSlot()) return {Kind::kStack, width, location.slot()};
  if (location.isGpr()) return {Kind::kRegister, width, location.registerNumber()};
  return {Kind::kFloatRegister, width, location.floatRegister()};
}

}  // namespace siphon::jit
