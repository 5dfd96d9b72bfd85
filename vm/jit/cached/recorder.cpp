#include "vm/jit/cached/recorder.h"

#include <algorithm>

#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/jit/cached/addresses.h"
#include "vm/jit/cached/profile_hints.h"
#include "vm/object/mirror.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/resolution/known_links.h"

namespace siphon::jit {
namespace {

uint64_t positionOf(const Field& field) { return &field - field.holder->fields.data(); }

}  // namespace

Recorder::Recorder(const Method& compiled) : isForAll_(flags.TrainImage && compiled.holder->loader()->isBoot()) {}

bool Recorder::isNew(Step step, const void* subject, uint64_t detail) {
  // Addresses of metadata have 32 bits, and the low two of them are zero.
  constexpr int kStepBits = 5;
  constexpr int kDetailBits = 29;
  if (detail >> kDetailBits != 0) return true;
  uint64_t question = (uint64_t{compactAddress(subject)} >> 2 << kDetailBits | detail) << kStepBits;
  return asked_.insert(question | static_cast<uint8_t>(step)).second;
}

uint32_t Recorder::numberOf(const Class& type) {
  auto [entry, isAdded] = classes_.try_emplace(&type, identities_.size());
  if (isAdded) {
    identities_.push_back(type.identity);
    if (!cache::isRecorded(type)) obstacle_ = "one of its classes has no name in other runs";
  }
  return entry->second;
}

uint32_t Recorder::symbolOf(const Method& method) {
  auto [entry, isAdded] = symbols_.try_emplace(&method, symbolCount_);
  if (isAdded) {
    symbolCount_++;
    if (isFrameless(method)) obstacle_ = "it calls a method that the VM made";
    write(Step::kMethod, {numberOf(*method.holder), static_cast<uint64_t>(&method - method.holder->methods.data())});
  }
  return entry->second;
}

void Recorder::write(Step step, std::initializer_list<uint64_t> numbers) {
  steps_.number(static_cast<uint8_t>(step));
  for (uint64_t number : numbers) steps_.number(number);
}

void Recorder::writeValue(Answer value) {
  steps_.number(value.number);
  if (value.object == nullptr || value.number <= objectCount_) return;
  objectCount_ = value.number;
  const Class& type = *value.object->type();
  steps_.number(numberOf(type));
  if (type.isArray()) steps_.number(static_cast<const Array*>(value.object)->length());
  if (type.objectKind == ObjectKind::kMirror) steps_.number(numberOf(*classOfMirror(value.object)));
}

void Recorder::writeTarget(const CallTarget& target) {
  const Method& method = *target.method;
  steps_.number(static_cast<uint8_t>(target.kind));
  steps_.number(target.interface != nullptr ? numberOf(*target.interface) + 1 : 0);
  steps_.number(isFrameless(method) ? 0 : symbolOf(method) + 1);
  if (isFrameless(method)) {
    steps_.number(method.hash);
    symbols_.try_emplace(&method, symbolCount_++);
  }
  symbols_.try_emplace(&target, symbolCount_++);
}

void Recorder::use(const Method& method) {
  if (!isFrameless(method)) symbolOf(method);
}

void Recorder::use(Answer object) {
  if (object.number <= objectCount_) return;
  if (object.object->type()->objectKind != ObjectKind::kMirror) {
    obstacle_ = "one of its objects has no name in other runs";
    return;
  }
  write(Step::kMirror, {numberOf(*classOfMirror(object.object))});
  writeValue(object);
}

void Recorder::parsed(Method& method) {
  if (!isNew(Step::kParsed, &method)) return;
  parsed_.push_back(&method);
  write(Step::kParsed, {symbolOf(method)});
}

void Recorder::state(Step step, const Class& type) {
  if (isNew(step, &type)) write(step, {numberOf(type)});
}

void Recorder::name(const Class& context, const Class& type) {
  uint32_t number = numberOf(type);
  // The boot loader has no choice, since it defines all that it knows.
  if (!context.loader()->isBoot() && isNew(Step::kName, &context, number))
    write(Step::kName, {numberOf(context), number});
}

void Recorder::classConstant(const Class& from, uint16_t index, const Class& type) {
  if (isNew(Step::kClassConstant, &from, index)) write(Step::kClassConstant, {numberOf(from), index, numberOf(type)});
}

void Recorder::site(Method& method, int bci, Answer value) {
  KnownLink link = knownLinkOf(method, bci);
  if (link.method != nullptr) use(*link.method);
  write(Step::kSite,
        {symbolOf(method), static_cast<uint64_t>(bci), link.named != nullptr ? numberOf(*link.named) + 1 : 0});
  if (link.field != nullptr) {
    steps_.number(numberOf(*link.field->holder));
    steps_.number(positionOf(*link.field));
  }
  if (link.method != nullptr) writeTarget(*method.profile->site<CallSite>(bci).target);
  writeValue(value);
}

void Recorder::field(uint32_t object, const Field& field, Answer value) {
  if (!isNew(Step::kField, &field, object)) return;
  write(Step::kField, {object, numberOf(*field.holder), positionOf(field)});
  writeValue(value);
}

void Recorder::element(uint32_t array, int64_t index, Answer value) {
  write(Step::kElement, {array, static_cast<uint64_t>(index)});
  writeValue(value);
}

void Recorder::handleEntry(uint32_t handle, const Method& entry) {
  write(Step::kHandleEntry, {handle, symbolOf(entry)});
}

void Recorder::memberTarget(uint32_t memberName, const CallTarget& target) {
  use(*target.method);
  write(Step::kMemberTarget, {memberName});
  writeTarget(target);
}

void Recorder::available(bool (*probe)()) {
  write(Step::kAvailable, {});
  writeFunction(steps_, reinterpret_cast<const void*>(probe));
  if (isForAll_) obstacle_ = "it loads a library, which short programs cannot afford";
}

void Recorder::receivers(const Method& method, int bci, SeenClasses seen) {
  if (!isForAll_ || seen.first == 0 || method.isLambdaForm) return;
  auto numberOfSeen = [&](uint32_t word) {
    return word != 0 && !seen.areMany() ? numberOf(*Compact<Class>::fromAddress(word)) + 1 : 0;
  };
  write(Step::kReceivers,
        {symbolOf(method), static_cast<uint64_t>(bci), numberOfSeen(seen.first), numberOfSeen(seen.second)});
}

void Recorder::notOverridden(const Method& method) { write(Step::kNotOverridden, {symbolOf(method)}); }

void Recorder::callSiteTarget(uint32_t callSite, Answer target) {
  write(Step::kCallSiteTarget, {callSite});
  writeValue(target);
}

bool Recorder::writeReferent(NumberWriter& out, const Relocation& relocation) {
  using Kind = Relocation::Kind;
  if (relocation.kind == Kind::kCardTable) return true;
  if (relocation.kind == Kind::kFunction) return writeFunction(out, relocation.target);
  if (relocation.kind == Kind::kStubAddress || relocation.kind == Kind::kStubDisplacement) {
    return writeStub(out, relocation.target);
  }
  if (auto type = classes_.find(relocation.target); type != classes_.end()) {
    out.number(type->second);
    return true;
  }
  auto symbol = symbols_.find(relocation.target);
  if (symbol != symbols_.end()) out.number(identities_.size() + symbol->second);
  return symbol != symbols_.end();
}

void Recorder::writeRelocatable(NumberWriter& out, const RelocatableBytes& source) {
  out.block(source.bytes);
  std::span<uint8_t> copy = std::span(out.bytes).last(source.bytes.size());
  for (const Relocation& relocation : source.relocations) std::fill_n(&copy[relocation.offset], relocation.width(), 0);
  if (holdsAddress(copy)) obstacle_ = "it seems to hold an address that has no relocation";
  out.number(source.relocations.size());
  for (const Relocation& relocation : source.relocations) {
    out.number(static_cast<uint8_t>(relocation.kind));
    out.number(relocation.offset);
    if (!writeReferent(out, relocation)) obstacle_ = "one of its addresses has no name in other runs";
  }
}

/// A guard against a slip in the compiler, which would otherwise show only when the address differs in a later run.
bool Recorder::holdsAddress(Bytes bytes) const {
  uint32_t lowest = UINT32_MAX;
  uint32_t highest = 0;
  for (const auto* table : {&classes_, &symbols_}) {
    for (auto [address, number] : *table) {
      lowest = std::min(lowest, compactAddress(address));
      highest = std::max(highest, compactAddress(address));
    }
  }
  for (size_t offset = 0; offset + sizeof(uint32_t) <= bytes.size(); offset++) {
    auto word = NumberReader(&bytes[offset]).whole<uint32_t>();
    if (word - lowest > highest - lowest) continue;
    const void* address = Compact<void>::fromAddress(word);
    if (classes_.contains(address) || symbols_.contains(address)) return true;
  }
  return false;
}

std::vector<uint8_t> Recorder::finish(const Request& request, const MachineCode& code) {
  NumberWriter out;
  out.number(identities_.size());
  for (uint64_t identity : identities_) out.whole(identity);
  out.append(steps_.bytes);
  out.number(static_cast<uint8_t>(Step::kEnd));
  out.number(request.osrLockCount);
  out.number(code.frameSize);
  out.number(code.stackNeeded);
  writeRelocatable(out, code.instructions);
  out.block(code.safepoints);
  writeRelocatable(out, code.safepointData);
  out.number(code.objects.slots.size());
  for (ObjectSlots::Slot slot : code.objects.slots) {
    out.number(slot.object);
    out.number(slot.codeOffset + 1);
  }
  for (Method* method : parsed_) writeHints(out, *method, !isForAll_);
  if (obstacle_ == nullptr) return {out.bytes.begin(), out.bytes.end()};
  if (isLogging(LogTag::kCdsDetail)) log(LogTag::kCdsDetail, "{} not cached: {}", request.title(), obstacle_);
  return {};
}

}  // namespace siphon::jit
