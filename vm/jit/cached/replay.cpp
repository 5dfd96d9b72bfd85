#include "vm/jit/cached/replay.h"

#include <fmt/core.h>

#include "formats/classfile/bytecode.h"
#include "vm/code/interpreter_frame.h"
#include "vm/jit/cached/addresses.h"
#include "vm/object/mirror.h"
#include "vm/runtime/loader/class_identity.h"
#include "vm/runtime/resolution/known_links.h"

namespace siphon::jit {

bool Replay::holds(const Method& compiled) {
  if (!findClasses()) return false;
  while ((step_ = in_.number<Step>()) != Step::kEnd) {
    if (!holds(step_) || symbols_.front() != &compiled) return false;
  }
  for (const Class* type : classes_) queries_.use(*type);
  return true;
}

std::string Replay::describeFailure() const {
  if (subject_ == nullptr) return "one of its classes has changed or is not loaded";
  std::string_view what = step_ == Step::kInitialized     ? "is not initialised"
                          : step_ <= Step::kLinked        ? "is not linked"
                          : step_ <= Step::kSite          ? "has a constant that is not resolved, or not as before"
                          : step_ == Step::kReceivers     ? "has not seen the same receivers"
                          : step_ == Step::kNotOverridden ? "has a method that is overridden"
                                                          : "has a value that is not set, or not as before";
  return fmt::format("{} {}", subject_->externalName(), what);
}

bool Replay::findClasses() {
  classes_.resize(in_.number());
  for (Class*& type : classes_) {
    type = classWithIdentity(in_.whole<uint64_t>());
    if (type == nullptr) return false;
  }
  symbols_.reserve(4 * classes_.size());
  return true;
}

bool Replay::holds(Step step) {
  switch (step) {
    case Step::kMethod: {
      Class& holder = nextClass();
      symbols_.push_back(&holder.methods[in_.number()]);
      return queries_.isLinked(holder);
    }
    case Step::kParsed:
      InterpreterFrame::prepare(*parsed_.emplace_back(&nextMethod()));
      return true;
    case Step::kLinked:
      return queries_.isLinked(nextClass());
    case Step::kInitialized:
      return queries_.isInitialized(nextClass());
    case Step::kName: {
      Class& context = nextClass();
      return adoptName(*context.loader(), nextClass());
    }
    case Step::kClassConstant: {
      Class& from = nextClass();
      auto index = in_.number<uint16_t>();
      return adoptClassConstant(from, index, nextClass());
    }
    case Step::kSite:
      return siteHolds();
    case Step::kMirror:
      return isObject(nextClass().mirror());
    case Step::kField: {
      Object* object = nextObject();
      const Field& field = nextField();
      return isValue(field.type, queries_.constantValue(object, field));
    }
    case Step::kElement: {
      auto* array = static_cast<Array*>(nextObject());
      return isValue(array->type()->elementType, queries_.stableElement(array, in_.number()));
    }
    case Step::kHandleEntry: {
      const Method* entry = queries_.entryOfHandle(nextObject());
      return entry == &nextMethod();
    }
    case Step::kMemberTarget: {
      Object* memberName = nextObject();
      return memberName->get<uint32_t>(offsets.MemberName_vmTarget) != 0 &&
             isTarget(nextTarget(), queries_.targetOfMember(memberName));
    }
    case Step::kReceivers:
      return hasSeenReceivers();
    case Step::kAvailable:
      return queries_.isAvailable(reinterpret_cast<bool (*)()>(const_cast<void*>(readFunction(in_))));
    case Step::kNotOverridden:
      return queries_.assumeNotOverridden(nextMethod());
    case Step::kCallSiteTarget:
      return isObject(queries_.assumeCallSiteTarget(nextObject()));
    case Step::kEnd:
      break;
  }
  SIPHON_UNREACHABLE();
}

bool Replay::siteHolds() {
  Method& method = nextMethod();
  int bci = in_.number<int>();
  classfile::Instruction instruction(method.code(), bci);
  KnownLink link{nextClassOrNull()};
  std::optional<Target> target;
  if (instruction.has(classfile::kInvoke)) {
    target = nextTarget();
    link.method = target->method;
    link.interface = target->interface;
  } else if (accessesField(method, bci)) {
    link.field = &nextField();
  }
  subject_ = method.holder;
  if (!adoptLink(thread_, method, bci, link)) return false;
  KnownLink actual = knownLinkOf(method, bci);
  if (actual.named != link.named || actual.field != link.field) return false;
  if (target && !isTarget(*target, *method.profile->site<CallSite>(bci).target)) return false;
  auto [type, value] = valueOfSite(method, bci);
  return isValue(type, value);
}

bool Replay::hasSeenReceivers() {
  MethodProfile& profile = *nextMethod().profile;
  SeenClasses seen = profile.site<CallSite>(in_.number<int>()).receivers;
  uint32_t first = compactAddress(nextClassOrNull());
  uint32_t second = compactAddress(nextClassOrNull());
  return first == 0 ? seen.areMany() : std::minmax(first, second) == std::minmax(seen.first, seen.second);
}

bool Replay::isValue(BasicType type, std::optional<Value> actual) {
  if (!actual) return false;
  return type == BasicType::kReference ? isObject(actual->asObject()) : in_.number<uint64_t>() == actual->bits;
}

/// Equal indices mean that the objects which were the same are the same, and those which were not are not.
bool Replay::isObject(Object* actual) {
  uint32_t index = in_.number();
  if (index != queries_.indexOf(actual)) return false;
  if (index <= objectCount_) return true;
  objectCount_ = index;
  const Class& type = *classes_[in_.number()];
  if (actual->type() != &type) return false;
  if (type.isArray()) return static_cast<Array*>(actual)->length() == in_.number<int32_t>();
  return type.objectKind != ObjectKind::kMirror || classOfMirror(actual) == classes_[in_.number()];
}

bool Replay::isTarget(const Target& expected, const CallTarget& actual) {
  if (expected.method == nullptr) symbols_.push_back(actual.method);
  symbols_.push_back(&actual);
  return actual.kind == expected.kind && actual.interface == expected.interface &&
         (expected.method != nullptr ? actual.method == expected.method
                                     : isFrameless(*actual.method) && actual.method->hash == expected.framelessHash);
}

Class* Replay::nextClassOrNull() {
  uint32_t number = in_.number();
  return number != 0 ? classes_[number - 1] : nullptr;
}

Method& Replay::nextMethod() {
  auto& method = *static_cast<Method*>(const_cast<void*>(symbols_[in_.number()]));
  subject_ = method.holder;
  return method;
}

Field& Replay::nextField() {
  Class& holder = nextClass();
  return holder.fields[in_.number()];
}

Replay::Target Replay::nextTarget() {
  Target target{in_.number<CallTarget::Kind>(), nextClassOrNull(), nullptr, 0};
  if (uint32_t symbol = in_.number()) {
    target.method = static_cast<Method*>(const_cast<void*>(symbols_[symbol - 1]));
  } else {
    target.framelessHash = in_.number();
  }
  return target;
}

}  // namespace siphon::jit
