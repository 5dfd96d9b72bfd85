#include "vm/runtime/loader/prepared_class.h"

#include <cstring>

#include "vm/code/stubs.h"
#include "vm/runtime/loader/boot_class_path.h"
#include "vm/runtime/loader/class_building.h"
#include "vm/runtime/loader/known_classes.h"
#include "vm/runtime/modules/modules.h"

namespace siphon {
namespace {

using Allocator = FunctionRef<void*(size_t)>;

template <typename T>
std::span<T> copyBits(std::span<const T> items, Allocator allocate) {
  if (items.empty()) return {};
  return {static_cast<T*>(std::memcpy(allocate(items.size_bytes()), items.data(), items.size_bytes())), items.size()};
}

std::string_view copyText(std::string_view text, Allocator allocate) {
  return {copyBits<char>(text, allocate).data(), text.size()};
}

MemberIndex copyIndex(MemberIndex index, Allocator allocate) {
  if (index.slots == nullptr) return index;
  return {copyBits<uint16_t>({index.slots.get(), index.mask + size_t{1}}, allocate).data(), index.mask};
}

std::span<const Field> copyFields(const Class& draft, Allocator allocate) {
  const std::span<Field> fields = copyBits<Field>(draft.fields, allocate);
  for (Field& field : fields) {
    field.holder = nullptr;
    if (!field.isInjected) continue;
    field.nameText = copyText(field.name(), allocate).data();
    field.descriptorText = copyText(field.descriptor(), allocate).data();
  }
  return fields;
}

std::span<const Method> copyMethods(const Class& draft, Allocator allocate) {
  const std::span<Method> methods = copyBits<Method>(draft.methods, allocate);
  for (Method& method : methods) {
    method.holder = nullptr;
    method.entry = nullptr;
  }
  return methods;
}

}  // namespace

PreparedClass prepareClass(const Class& loaded, Allocator allocate) {
  const ClassLoader& loader = *loaded.loader();
  const classfile::ClassFile file = classfile::parseClassFile(copyBits(loaded.bytes, allocate));
  ClassOutline outline = ClassOutline::of(file);
  outline.pool = {file.bytes.data(), copyBits<uint32_t>(file.poolOffsets, allocate).data(), outline.pool.count()};

  // The members of the loaded class have been linked and have run.
  Class draft{};
  draft.unit = loaded.unit;
  draft.bytes = outline.bytes;
  draft.constants = outline.pool;
  readMembers(draft, file, {loader.isBoot() ? knownClassNamed(loaded.name) : std::nullopt, isTrustedLoader(loader)});
  return {.outline = outline,
          .fields = copyFields(draft, allocate),
          .methods = copyMethods(draft, allocate),
          .fieldIndex = copyIndex(draft.fieldIndex, allocate),
          .methodIndex = copyIndex(draft.methodIndex, allocate),
          .module = copyText(moduleOf(loaded).name, allocate),
          .moduleImageOffset = static_cast<size_t>(loaded.bytes.data() - moduleImageBytes().data()),
          .role = loader.role()};
}

void copyMembers(Class& type, const PreparedClass& prepared) {
  const auto allocate = [&](size_t bytes) { return type.unit->allocate(bytes); };
  type.fields = copyBits(prepared.fields, allocate);
  for (Field& field : type.fields) field.holder = &type;
  type.methods = copyBits(prepared.methods, allocate);
  for (Method& method : type.methods) {
    method.holder = &type;
    method.entry.store(stubs.firstCall, std::memory_order_relaxed);
  }
  type.fieldIndex = prepared.fieldIndex;
  type.methodIndex = prepared.methodIndex;
}

}  // namespace siphon
