#include "vm/jit/queries.h"

#include <algorithm>

#include "vm/code/code_registry.h"
#include "vm/jit/cached/recorder.h"
#include "vm/jit/routines/arrays.h"
#include "vm/object/java_string.h"
#include "vm/object/mirror.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/method_handles.h"
#include "vm/runtime/patched_finals.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/resolution/known_links.h"

namespace siphon::jit {
namespace {

size_t positionIn(std::vector<Handle<>>& list, Object* object, Thread& thread) {
  auto found = std::find_if(list.begin(), list.end(), [=](Handle<> held) { return held.get() == object; });
  if (found == list.end()) found = list.insert(found, thread.handle(object));
  return found - list.begin();
}

/// What String.hash is once it has been asked for, or 0.
Value hashOfShortString(const String& string) {
  constexpr int32_t kMaxLength = 256;
  if (string.value() == nullptr || string.length() > kMaxLength) return {};
  return Value::ofInt(string.coder() == String::kLatin1 ? routines::polynomialHash<uint8_t>(string.value())
                                                        : routines::polynomialHash<char16_t>(string.value()));
}

}  // namespace

uint32_t Queries::number(Object* object) { return object != nullptr ? positionIn(objects_, object, thread_) + 1 : 0; }

Answer Queries::answer(BasicType type, Value value) {
  if (type != BasicType::kReference) return {value.bits, nullptr};
  return {number(value.asObject()), value.asObject()};
}

uint32_t Queries::indexOf(Object* object) {
  uint32_t index = number(object);
  if (recorder_ != nullptr) recorder_->use({index, object});
  return index;
}

void Queries::use(const Class& type) {
  if (type.isUnloadable) positionIn(unitHolders_, type.unit->holder->get(), thread_);
  if (recorder_ != nullptr) recorder_->use(type);
}

void Queries::use(const Method& method) {
  use(*method.holder);
  if (recorder_ != nullptr) recorder_->use(method);
}

void Queries::parse(Method& method) {
  use(method);
  if (recorder_ != nullptr) recorder_->parsed(method);
}

void Queries::followReceivers(Method& method, int bci, SeenClasses receivers) {
  if (recorder_ != nullptr) recorder_->receivers(method, bci, receivers);
}

std::vector<uint32_t> Queries::unitHolders() {
  std::vector<uint32_t> indices;
  for (Handle<> holder : unitHolders_) indices.push_back(number(holder.get()));
  return indices;
}

bool Queries::isLinked(const Class& type) {
  if (type.state == ClassState::kLoaded) return false;
  if (recorder_ != nullptr) recorder_->state(Step::kLinked, type);
  return true;
}

bool Queries::isInitialized(const Class& type) {
  if (!type.isInitialized()) return false;
  if (recorder_ != nullptr) recorder_->state(Step::kInitialized, type);
  return true;
}

bool Queries::isLinked(Method& method, int bci) {
  if (!method.profile->isLinked(bci)) return false;
  if (recorder_ != nullptr && recorder_->isNewSite(method, bci)) {
    auto [type, value] = valueOfSite(method, bci);
    recorder_->site(method, bci, answer(type, value));
  }
  return true;
}

Class* Queries::resolvedClass(const Class& from, uint16_t index) {
  Class* type = resolvedClassOrNull(from, index);
  if (type != nullptr && recorder_ != nullptr) recorder_->classConstant(from, index, *type);
  return type;
}

RefType Queries::declaredType(const Class& context, std::string_view descriptor) {
  size_t dimensions = descriptor.find_first_not_of('[');
  std::string_view element = descriptor.substr(dimensions);
  Class* type = &primitiveClass(
      classfile::basicTypeOf(element) == BasicType::kReference ? BasicType::kVoid : classfile::basicTypeOf(element));
  bool isSameToAll = true;
  if (element.front() == 'L') {
    std::string_view name = classfile::classNameOf(element);
    isSameToAll = name.starts_with("java/lang/");
    type = findLoadedClass(isSameToAll ? bootLoader() : *context.loader(), name);
    // The verifier lets any reference pass for an interface.
    if (type == nullptr || type->isInterface()) return {};
  }
  for (; dimensions > 0 && type != nullptr; dimensions--) type = type->arrayClass;
  if (type == nullptr) return {};
  if (recorder_ != nullptr) recorder_->name(isSameToAll ? *type : context, *type);
  return RefType::instanceOf(*type);
}

std::optional<Value> Queries::constantValue(Object* object, const Field& field) {
  // Code behind a check that always fails can ask for the field of any object.
  if (field.isStatic() ? object != field.holder->mirror() : !isInstance(object, *field.holder)) return std::nullopt;
  bool isFinal = field.isFinal() && (field.isStatic() ? field.holder->isInitialized() : field.holder->hasTrustedFinals);
  bool isHash = field.holder == known(KnownClass::kString) && field.offset == offsets.String_hash;
  if (!isFinal && !field.isStable && !isHash) return std::nullopt;
  Value value = isHash ? hashOfShortString(*static_cast<String*>(object)) : object->getValue(field.offset, field.type);
  // A constructor can let its object be seen before it has set the field.
  bool mayBeUnset = !isFinal || (!field.isStatic() && !field.holder->loader()->isBoot());
  if ((mayBeUnset && value.bits == 0) || mayBePatched(field)) return std::nullopt;
  if (field.isStatic() && isFinal && std::ranges::count(staticFinals_, &field) == 0) staticFinals_.push_back(&field);
  if (recorder_ != nullptr) {
    uint32_t index = indexOf(object);
    recorder_->field(index, field, answer(field.type, value));
  }
  return value;
}

std::optional<Value> Queries::stableElement(Array* array, int64_t index) {
  if (index < 0 || index >= array->length()) return std::nullopt;
  const Class& type = *array->type();
  Value value = array->getValue(Array::kDataOffset + (index << type.elementShift), type.elementType);
  if (value.bits == 0) return std::nullopt;
  if (recorder_ != nullptr) recorder_->element(number(array), index, answer(type.elementType, value));
  return value;
}

Method* Queries::entryOfHandle(Object* methodHandle) {
  Method* entry = lambdaFormEntry(methodHandle);
  if (recorder_ != nullptr) recorder_->handleEntry(number(methodHandle), *entry);
  return entry;
}

const CallTarget& Queries::targetOfMember(Object* memberName) {
  const CallTarget& target = *targetOfMemberName(memberName);
  if (recorder_ != nullptr) recorder_->memberTarget(number(memberName), target);
  return target;
}

bool Queries::isAvailable(bool (*probe)()) {
  if (!probe()) return false;
  if (recorder_ != nullptr) recorder_->available(probe);
  return true;
}

bool Queries::assumeNotOverridden(const Method& method) {
  if (method.isOverridden) return false;
  if (std::find(notOverridden_.begin(), notOverridden_.end(), &method) != notOverridden_.end()) return true;
  notOverridden_.push_back(&method);
  if (recorder_ != nullptr) recorder_->notOverridden(method);
  return true;
}

Object* Queries::assumeCallSiteTarget(Object* callSite) {
  Object* target = callSite->getObject(offsets.CallSite_target);
  if (target == nullptr) return nullptr;
  CallSiteTarget site{number(callSite), number(target), dependencyKeyOf(callSite)};
  callSiteTargets_.push_back(site);
  if (recorder_ != nullptr) recorder_->callSiteTarget(site.callSite, {site.target, target});
  return target;
}

std::vector<uintptr_t> Queries::dependencyKeys() const {
  std::vector<uintptr_t> keys;
  for (const Method* method : notOverridden_) keys.push_back(reinterpret_cast<uintptr_t>(method));
  for (const Field* field : staticFinals_) keys.push_back(CodeRegistry::rareKey(field));
  for (const CallSiteTarget& site : callSiteTargets_) {
    if (std::find(keys.begin(), keys.end(), site.key) == keys.end()) keys.push_back(site.key);
  }
  return keys;
}

bool Queries::assumptionsHold() const {
  return std::ranges::none_of(staticFinals_, [](const Field* field) { return mayBePatched(*field); }) &&
         std::none_of(notOverridden_.begin(), notOverridden_.end(),
                      [](const Method* method) { return method->isOverridden.load(); }) &&
         std::all_of(callSiteTargets_.begin(), callSiteTargets_.end(), [this](const CallSiteTarget& site) {
           return objectAt(site.callSite)->getObject(offsets.CallSite_target) == objectAt(site.target);
         });
}

}  // namespace siphon::jit
