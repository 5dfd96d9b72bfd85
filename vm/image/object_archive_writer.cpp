#include <algorithm>

#include "vm/heap/object_scan.h"
#include "vm/heap/string_table.h"
#include "vm/image/object_archive.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/modules.h"

namespace siphon::image {
namespace {

bool isInterned(const Object* object) {
  if (object->type() != known(KnownClass::kString)) return false;
  const auto* string = static_cast<const String*>(object);
  const Array* value = string->value();
  return StringTable::find({value->data<uint8_t>(), static_cast<size_t>(value->length())}, string->coder()) == string;
}

bool canBeArchived(const Class& type) {
  return &moduleOf(type) == &javaBaseModule() && !type.isHidden && !type.hasFinalizer && !isReference(type) &&
         type.objectKind != ObjectKind::kMirror;
}

uint32_t identityHashBits(const Object* object) {
  return *object->markAddress() >> mark::kHashShift << mark::kHashShift;
}

/// They hold addresses of this run.
void clearInjectedFields(Object* copy, const Class& type) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    for (const Field& field : holder->fields) {
      if (field.isInjected) std::memset(copy->addressAt<char>(field.offset), 0, classfile::sizeInBytes(field.type));
    }
  }
}

}  // namespace

ObjectArchiveWriter::ObjectArchiveWriter(FunctionRef<bool(const Class&)> takesFromArchive) {
  std::vector<const Object*> taken;
  forEachLoadedClass([&](const Class& type) {
    for (const Field& field : type.fields) {
      if (!field.isStatic() || field.type != BasicType::kReference) continue;
      // Classes come newest first, so the field that made the object wins over later copies of it.
      const Object* value = type.mirror()->getObject(field.offset);
      if (value != nullptr && !isInterned(value)) constants_[value] = &field;
      if (takesFromArchive(type)) taken.push_back(value);
    }
  });
  for (const Object* value : taken) constants_.erase(value);
}

void ObjectArchiveWriter::addRoot(const Object* root) {
  if (root == nullptr) {
    failure_ = "the class library has left a root empty";
    return;
  }
  Stage& stage = stages_.emplace_back();
  stage.anchor = anchor(root);
  while (!untranslated_.empty()) {
    const Object* object = untranslated_.back();
    untranslated_.pop_back();
    translate(object, stage);
  }
  stage.classesEnd = classes_.size();
}

uint32_t ObjectArchiveWriter::anchor(const Object* object) {
  const auto [entry, isNew] = anchorIndices_.emplace(object, anchors_.size());
  if (isNew) anchors_.push_back(place(object));
  return entry->second;
}

uint32_t ObjectArchiveWriter::classIndex(const Class& type) {
  const auto index = static_cast<uint32_t>(std::find(classes_.begin(), classes_.end(), &type) - classes_.begin());
  if (index == classes_.size()) classes_.push_back(&type);
  return index;
}

uint32_t ObjectArchiveWriter::place(const Object* object) {
  const auto [entry, isNew] = references_.emplace(object, words_.size() + 1);
  const uint32_t reference = entry->second;
  if (!isNew) return reference;
  const Class& type = *object->type();
  if (!canBeArchived(type)) {
    failure_ = fmt::format("it holds an instance of {}", type.externalName());
    return 0;
  }
  const uint64_t* start = object->addressAt<uint64_t>(0);
  words_.insert(words_.end(), start, start + objectWords(object, type));
  Object* copy = copyAt(reference);
  copy->set(Object::kClassOffset, classIndex(type));
  copy->set(Object::kMarkOffset, identityHashBits(object));
  clearInjectedFields(copy, type);
  if (isInterned(object)) internedStrings_.push_back(reference);
  untranslated_.push_back(object);
  return reference;
}

void ObjectArchiveWriter::translate(const Object* object, Stage& stage) {
  forEachRun(object, *object->type(), [&](const Ref* first, const Ref* end) {
    for (const Ref* slot = first; slot != end; slot++) {
      if (slot->isNull()) continue;
      const auto offset = static_cast<uint32_t>((slot - object->addressAt<Ref>(0)) * sizeof(Ref));
      const auto constant = constants_.find(slot->get());
      const uint32_t reference = constant == constants_.end() ? place(slot->get()) : 0;
      copyAt(references_[object])->set(offset, reference);
      if (constant == constants_.end()) continue;

      const Field& field = *constant->second;
      // The next run's object would have another hash, and tables in the archive may depend on it.
      if (!field.isFinal() || identityHashBits(slot->get()) != 0) {
        failure_ = fmt::format("it holds the value of {}.{}", field.holder->externalName(), field.name());
      }
      std::vector<uint32_t>& uses = stage.constants[&field];
      uses.insert(uses.end(), {anchor(object), offset});
    }
  });
}

void ObjectArchiveWriter::appendAnchors() {
  const Class& type = *known(KnownClass::kObject)->arrayClass;
  const auto reference = static_cast<uint32_t>(words_.size() + 1);
  words_.resize(words_.size() + toWords(Array::sizeFor(anchors_.size(), type.elementShift)));
  auto* array = static_cast<Array*>(copyAt(reference));
  array->set(Object::kClassOffset, classIndex(type));
  array->set(Array::kLengthOffset, static_cast<int32_t>(anchors_.size()));
  std::copy(anchors_.begin(), anchors_.end(), array->data<uint32_t>());
}

void ObjectArchiveWriter::write(NumberWriter& output) {
  const size_t anchorsReference = words_.size() + 1;
  appendAnchors();
  output.number(classes_.size());
  for (const Class* type : classes_) output.text(type->name);
  output.block({reinterpret_cast<const uint8_t*>(words_.data()), toBytes(words_.size())});
  output.number(anchorsReference);
  output.numbers(internedStrings_);

  output.number(stages_.size());
  for (const Stage& stage : stages_) {
    NumberWriter constants;
    constants.number(stage.constants.size());
    for (const auto& [field, uses] : stage.constants) {
      for (const std::string_view text : {field->holder->name, field->name(), field->descriptor()})
        constants.text(text);
      constants.numbers(uses);
    }
    output.number(stage.anchor);
    output.number(stage.classesEnd);
    output.block(constants.bytes);
  }
}

}  // namespace siphon::image
