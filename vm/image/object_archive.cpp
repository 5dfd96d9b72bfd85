#include "vm/image/object_archive.h"

#include "vm/heap/object_scan.h"
#include "vm/heap/old_objects.h"
#include "vm/heap/string_table.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon::image {
namespace {

Ref relocate(uint32_t reference, Ref first) { return {reference != 0 ? first.bits + reference - 1 : 0}; }

}  // namespace

ObjectArchive::~ObjectArchive() {
  if (anchors_.slot() != nullptr) GlobalHandles::release(anchors_.slot());
}

Result<bool> ObjectArchive::load(Thread& thread, NumberReader& input) {
  classes_.resize(input.number());
  for (Class*& type : classes_) {
    type = SIPHON_TRY(loadClass(thread, bootLoader(), input.text()));
    SIPHON_TRY(linkClass(thread, *type));
  }

  const Ref first =
      Ref::to(copyToOldGeneration(input.block(), [&](Object* object, Ref start) { return repair(object, start); }));
  if (first.isNull()) return false;
  const auto nextObject = [&] { return relocate(input.number(), first).get(); };
  anchors_ = Handle<ObjectArray>(GlobalHandles::addStrong(nextObject()));
  input.repeat([&] {
    auto* string = static_cast<String*>(nextObject());
    if (StringTable::intern(string) != string) fatalError("a string was interned before the image was loaded");
  });

  auto stageStart = classes_.begin();
  input.repeat([&] {
    const uint32_t anchor = input.number();
    const auto stageEnd = classes_.begin() + input.number();
    stages_.push_back({anchor, {std::exchange(stageStart, stageEnd), stageEnd}, input.block()});
  });
  return true;
}

size_t ObjectArchive::repair(Object* object, Ref first) const {
  const Class& type = *classes_[object->get<uint32_t>(Object::kClassOffset)];
  object->set(Object::kClassOffset, compactAddress(&type));
  forEachRun(object, type, [&](Ref* slot, const Ref* end) {
    for (; slot != end; slot++) *slot = relocate(slot->bits, first);
  });
  return objectSize(object, type);
}

Result<void> ObjectArchive::complete(Thread& thread, size_t root) {
  while (startedStages_ <= root) {
    const Stage& stage = stages_[startedStages_++];
    SIPHON_TRY(bindConstants(thread, NumberReader(stage.constants.data())));
    for (Class* type : stage.classes) SIPHON_TRY(initializeClass(thread, *type));
  }
  return {};
}

Result<void> ObjectArchive::bindConstants(Thread& thread, NumberReader input) const {
  for (uint32_t left = input.number(); left > 0; left--) {
    Class& holder = *SIPHON_TRY(loadClass(thread, bootLoader(), input.text()));
    const std::string_view name = input.text();
    const Field& field = *holder.findField(name, input.text());
    SIPHON_TRY(initializeClass(thread, holder));
    const Object* value = holder.mirror()->getObject(field.offset);
    if (value == nullptr) fatal("the image needs {}.{} before it is set", holder.name, name);
    for (uint32_t uses = input.number() / 2; uses > 0; uses--) {
      Object* user = anchor(input.number());
      user->setObject(input.number(), value);
    }
  }
  return {};
}

}  // namespace siphon::image
