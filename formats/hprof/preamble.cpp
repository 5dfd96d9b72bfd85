#include "formats/hprof/preamble.h"

namespace siphon::hprof {
namespace {

uint8_t* extend(std::string& bytes, size_t count) {
  bytes.resize(bytes.size() + count);
  return reinterpret_cast<uint8_t*>(bytes.data() + bytes.size() - count);
}

template <typename... Numbers>
void append(std::string& bytes, Numbers... numbers) {
  encode(extend(bytes, (sizeof numbers + ...)), numbers...);
}

/// The caller appends `restSize` more bytes.
template <typename... Numbers>
void appendRecord(std::string& bytes, Tag tag, size_t restSize, Numbers... numbers) {
  append(bytes, tag, uint32_t{0}, static_cast<uint32_t>((restSize + ... + sizeof numbers)), numbers...);
}

}  // namespace

Preamble::Preamble() { appendRecord(traces_, Tag::kTrace, 0, kEmptyTrace, uint32_t{0}, uint32_t{0}); }

Id Preamble::addText(std::string_view text) {
  const auto [entry, isNew] = textIds_.try_emplace(text, textIds_.size() + 1);
  if (isNew) {
    appendRecord(texts_, Tag::kText, text.size(), entry->second);
    texts_ += text;
  }
  return entry->second;
}

uint32_t Preamble::addClass(const ClassDescription& type) {
  constexpr Id kReserved = 0;
  constexpr uint16_t kConstantCount = 0;
  appendRecord(loads_, Tag::kLoadClass, 0, ++classCount_, type.id, kEmptyTrace, addText(type.name));
  const auto staticCount = static_cast<uint16_t>(std::min<size_t>(type.statics.size(), UINT16_MAX));
  append(classes_, HeapTag::kClass, type.id, kEmptyTrace, type.super, type.loader, type.signers, type.protectionDomain,
         kReserved, kReserved, type.instanceBytes, kConstantCount, staticCount);
  for (const Field& field : std::span(type.statics).first(staticCount)) {
    append(classes_, field.name, field.type);
    encodeValue(extend(classes_, sizeOf(field.type)), field.value, sizeOf(field.type));
  }
  append(classes_, static_cast<uint16_t>(type.fields.size()));
  for (const Field& field : type.fields) append(classes_, field.name, field.type);
  return classCount_;
}

uint32_t Preamble::addThread(Id thread, std::span<const Frame> frames) {
  const uint32_t serial = ++threadCount_;
  const uint32_t trace = kEmptyTrace + serial;
  appendRecord(traces_, Tag::kTrace, frames.size() * sizeof(Id), trace, serial, static_cast<uint32_t>(frames.size()));
  for (const Frame& frame : frames) {
    appendRecord(frames_, Tag::kFrame, 0, ++frameCount_, addText(frame.method), addText(frame.descriptor),
                 addText(frame.sourceFile), frame.classSerial, frame.line);
    append(traces_, frameCount_);
  }
  append(roots_, HeapTag::kThreadRoot, thread, serial, trace);
  return serial;
}

void Preamble::addRoot(HeapTag kind, Id object) {
  if (object == 0) return;
  append(roots_, kind, object);
  if (kind == HeapTag::kGlobalRoot) append(roots_, Id{0});  // Of the JNI reference itself.
}

void Preamble::addRoot(HeapTag kind, Id object, uint32_t threadSerial, int32_t depth) {
  if (object != 0) append(roots_, kind, object, threadSerial, depth);
}

std::string Preamble::bytes(int64_t epochMillis) const {
  std::string all(kMagic);
  append(all, '\0', uint32_t{sizeof(Id)}, epochMillis);
  for (const std::string* records : {&texts_, &loads_, &frames_, &traces_}) all += *records;
  for (const std::string* items : {&classes_, &roots_}) {
    appendRecord(all, Tag::kHeapSegment, items->size());
    all += *items;
  }
  return all;
}

}  // namespace siphon::hprof
