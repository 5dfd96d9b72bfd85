// HPROF has no place for the references that the VM holds on a class's behalf. They appear as static fields with
// names in angle brackets, so that an analyser finds every path that the collector follows.
#include "vm/diagnostics/heap_dump/heap_encoder.h"

#include <fmt/core.h>

#include "vm/base/clock.h"
#include "vm/heap/reference_processor.h"
#include "vm/thread/physical_frame.h"
#include "vm/thread/safepoint.h"
#include "vm/thread/stack_walker.h"

namespace siphon {
namespace {

using hprof::HeapTag;
using hprof::Id;

Id idOf(const Object* object) { return Ref::to(object).bits; }

/// Of the Object[] that stands for the roots of a unit. No object has so low an address.
Id idOfUnitRoots(size_t unitIndex) { return static_cast<Id>(unitIndex + 1); }

hprof::Type dumpType(BasicType type) {
  return type == BasicType::kReference ? hprof::Type::kObject : static_cast<hprof::Type>(type);
}

bool isInstanceData(const Field& field) { return !field.isStatic() && !field.isInjected; }

template <typename Action>
void forEachInstanceField(const Class& type, Action action) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    for (const Field& field : holder->fields) {
      if (isInstanceData(field)) action(field);
    }
  }
}

/// The reference fields of java.lang.Class that the record of a class has no place for, with their names in the dump.
const std::vector<std::pair<uint32_t, std::string>>& mirrorFields() {
  static const auto& all = *[] {
    auto* found = new std::vector<std::pair<uint32_t, std::string>>;
    forEachInstanceField(*known(KnownClass::kClass), [&](const Field& field) {
      if (field.type != BasicType::kReference || field.offset == offsets.Class_classLoader) return;
      found->emplace_back(field.offset, fmt::format("<{}>", field.name()));
    });
    return found;
  }();
  return all;
}

int countJavaFrames(const PhysicalFrame& frame) {
  if (frame.compiled() == nullptr) return 1;
  return 1 + innermostFrame(frame.compiled()->safepointData(), frame.safepoint()).callerCount();
}

}  // namespace

HeapEncoder::HeapEncoder() {
  MetadataUnit::forEach([&](MetadataUnit& unit) { addUnit(unit); });
  forEachThread([&](Thread& thread) { addThread(thread); });
  GlobalHandles::visitStrong([&](const Ref* slot) { preamble_.addRoot(HeapTag::kGlobalRoot, slot->bits); });
  ReferenceProcessor::visitPendingList([&](const Ref* slot) { preamble_.addRoot(HeapTag::kOtherRoot, slot->bits); });
}

void HeapEncoder::addUnit(MetadataUnit& unit) {
  const Id rootsId = idOfUnitRoots(unitRoots_.size());
  const bool isRoot = unit.isPermanent() || !flags.ClassUnloading;
  bool hasClasses = false;
  unit.forEachClass([&](const Class& type) {
    if (type.isPrimitive || type.mirrorSlot == nullptr) return;
    hasClasses = true;
    addClass(type, rootsId);
    if (isRoot) preamble_.addRoot(HeapTag::kClassRoot, idOf(type.mirror()));
  });
  if (!hasClasses && !isRoot) return;
  if (!hasClasses) preamble_.addRoot(HeapTag::kOtherRoot, rootsId);
  std::vector<Ref>& roots = unitRoots_.emplace_back();
  unit.visitRoots([&](const Ref* slot) { roots.push_back(*slot); });
}

void HeapEncoder::addClass(const Class& type, Id unitRoots) {
  const Object* mirror = type.mirror();
  hprof::ClassDescription description;
  description.id = idOf(mirror);
  description.name = type.name;
  description.super = type.super != nullptr ? idOf(type.super->mirror()) : 0;
  description.loader = mirror->get<Id>(offsets.Class_classLoader);
  description.signers = mirror->get<Id>(offsets.Class_signers);
  description.protectionDomain = mirror->get<Id>(offsets.Class_protectionDomain);
  forEachInstanceField(type, [&](const Field& field) { description.instanceBytes += sizeOf(dumpType(field.type)); });

  auto addStatic = [&](std::string_view name, BasicType fieldType, const void* value) {
    description.statics.push_back({preamble_.addText(name), dumpType(fieldType), value});
  };
  for (const Field& field : type.fields) {
    if (isInstanceData(field)) description.fields.push_back({preamble_.addText(field.name()), dumpType(field.type)});
    if (field.isStatic()) addStatic(field.name(), field.type, mirror->addressAt<void>(field.offset));
  }
  addStatic("<resolved_references>", BasicType::kReference, &unitRoots);
  for (const auto& [offset, name] : mirrorFields()) {
    if (mirror->getObject(offset) != nullptr) addStatic(name, BasicType::kReference, mirror->addressAt<void>(offset));
  }
  classes_[type] = {description.id, preamble_.addClass(description), description.instanceBytes, {}};
}

void HeapEncoder::addThread(Thread& thread) {
  if (thread.javaThread.isNull()) {
    return thread.visitRoots([&](const Ref* slot) { preamble_.addRoot(HeapTag::kOtherRoot, slot->bits); });
  }
  std::vector<hprof::Frame> frames;
  forEachJavaFrame(thread, [&](const JavaFrame& frame) {
    const Method& method = *frame.method;
    const std::string_view file = method.holder->sourceFile();
    frames.push_back({method.name(), method.descriptor(), file.empty() ? "Unknown Source" : file,
                      classes_[*method.holder].serial,
                      method.isNative() ? hprof::Frame::kNative : method.lineNumber(frame.bci)});
    return true;
  });
  const uint32_t serial = preamble_.addThread(thread.javaThread.bits, frames);
  addFrameRoots(thread, serial);
  forEachHeldLock(thread, [&](int /*depth*/, Object* lock) { preamble_.addRoot(HeapTag::kMonitorRoot, idOf(lock)); });
  thread.visitRoots([&](const Ref* slot) {
    if (*slot != thread.javaThread) preamble_.addRoot(HeapTag::kLocalRoot, slot->bits, serial, -1);
  });
}

/// The roots of compiled code go to the method that the others are inlined in.
void HeapEncoder::addFrameRoots(Thread& thread, uint32_t serial) {
  std::vector<int> depths;
  forEachPhysicalFrame(thread, [&](const PhysicalFrame& frame) {
    depths.push_back((depths.empty() ? -1 : depths.back()) + countJavaFrames(frame));
    return true;
  });
  auto depth = depths.begin();
  auto add = [&](const Ref* slot) { preamble_.addRoot(HeapTag::kFrameRoot, slot->bits, serial, *depth); };
  visitFrameRoots(thread, add, [&](const Method& method, const CompiledMethod* code) {
    if (method.holder->isUnloadable) add(method.holder->mirrorSlot);
    for (uint32_t i = 0; code != nullptr && i < code->objectCount(); i++) add(code->objectSlot(i));
    ++depth;
  });
}

inline void HeapEncoder::writeObject(hprof::ObjectWriter& writer, const Object* object, const Class& type) {
  if (type.objectKind == ObjectKind::kMirror) {
    const Class* described = classOfMirror(object);
    if (described != nullptr && classes_[*described].serial != 0) return;
  }
  ClassEntry& entry = classes_[type];
  if (type.isArray()) {
    const auto* array = static_cast<const Array*>(object);
    return writer.addArray(idOf(array), entry.id, dumpType(type.elementType), array->data<void>(), array->length());
  }
  if (entry.slots.empty() && entry.instanceBytes != 0) {
    forEachInstanceField(type, [&](const Field& field) {
      entry.slots.push_back({field.offset, static_cast<uint32_t>(sizeOf(dumpType(field.type)))});
    });
  }
  uint8_t* out = writer.addInstance(idOf(object), entry.id, entry.instanceBytes);
  for (const Slot slot : entry.slots) out = hprof::encodeValue(out, object->addressAt<void>(slot.offset), slot.size);
}

void HeapEncoder::write(const hprof::ObjectWriter::Sink& sink) {
  const std::string start = preamble_.bytes(wallClockMillis());
  sink({reinterpret_cast<const uint8_t*>(start.data()), start.size()});
  hprof::ObjectWriter writer(sink);
  const Id objectArray = classes_[*known(KnownClass::kObject)->arrayClass].id;
  for (size_t i = 0; i < unitRoots_.size(); i++) {
    writer.addArray(idOfUnitRoots(i), objectArray, hprof::Type::kObject, unitRoots_[i].data(), unitRoots_[i].size());
  }
  walkHeap([&](const Object* object, const Class& type, size_t /*bytes*/) { writeObject(writer, object, type); });
  writer.finish();
}

}  // namespace siphon
