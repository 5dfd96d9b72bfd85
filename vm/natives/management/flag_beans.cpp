// Strings here are made through JNI, since the records hand local references to the caller.
#include "vm/natives/management/flag_beans.h"

#include <algorithm>
#include <string>

#include "vm/natives/jni_entry.h"
#include "vm/object/java_string.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/strings.h"

namespace siphon::flag_beans {
namespace {

jstring newJniString(JNIEnv* env, std::string_view text) {
  return enterVm<jstring>(env, [&](Thread& thread) { return newString(thread, text); });
}

FlagRecord recordOf(JNIEnv* env, const FlagInfo& flag) {
  FlagRecord record{};
  record.name = newJniString(env, flag.name);
  record.origin = originOf(flag);
  record.isWriteable = isManageable(flag) ? 1 : 0;
  record.isExternal = 1;
  switch (flag.type) {
    case FlagType::kBool:
      record.type = FlagRecord::Type::kBoolean;
      record.value.z = *static_cast<const Flags::Bool*>(flag.value) ? JNI_TRUE : JNI_FALSE;
      break;
    case FlagType::kInt:
    case FlagType::kSize:
      record.type = FlagRecord::Type::kLong;
      record.value.j = *static_cast<const Flags::Int*>(flag.value);
      break;
    case FlagType::kPercent:
      record.type = FlagRecord::Type::kDouble;
      record.value.d = *static_cast<const Flags::Percent*>(flag.value);
      break;
    case FlagType::kText:
      record.type = FlagRecord::Type::kString;
      record.value.l = newJniString(env, currentValueText(flag));
      break;
  }
  return record;
}

/// Null if there is none, or after an exception.
const FlagInfo* flagNamedAt(JNIEnv* env, jobjectArray names, jint index) {
  std::string wanted;
  enterVm(env, [&](Thread& thread) -> Result<void> {
    const auto* name = handleOf<ObjectArray>(names)->at<String>(index);
    if (name == nullptr) return throwNew(thread, KnownClass::kNullPointerException, "flag name is null.");
    wanted = name->toModifiedUtf8();
    return {};
  });
  return findVisibleFlag(wanted);
}

}  // namespace

jint flagCount() { return static_cast<jint>(visibleFlags().size()); }

jobjectArray getFlagNames(JNIEnv* env) {
  return enterVm<jobjectArray>(env, [](Thread& thread) {
    return makeObjectArray(thread, *known(KnownClass::kString), flagCount(), [&](size_t i) -> Result<Object*> {
      return SIPHON_TRY(newString(thread, visibleFlags()[i]->name));
    });
  });
}

jint getFlags(JNIEnv* env, jobjectArray names, FlagRecord* records, jint count) {
  count = std::min(count, names != nullptr ? env->GetArrayLength(names) : flagCount());
  jint found = 0;
  for (jint i = 0; i < count; i++) {
    const FlagInfo* flag = names != nullptr ? flagNamedAt(env, names, i) : visibleFlags()[i];
    records[i] = flag != nullptr ? recordOf(env, *flag) : FlagRecord{};
    if (env->ExceptionCheck() != 0) return 0;
    if (flag != nullptr) found++;
  }
  return found;
}

void setFlag(JNIEnv* env, jstring name, jvalue value) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    const std::string wanted = handleOf<String>(name)->toUtf8();
    std::string text;
    if (const FlagInfo* flag = findVisibleFlag(wanted); flag != nullptr && flag->type == FlagType::kText) {
      text = handleOf<String>(value.l)->toUtf8();
    } else {
      text = std::to_string(flag != nullptr && flag->type == FlagType::kBool ? value.z : value.j);
    }
    const std::string refusal = changeFlag(wanted, text, FlagOrigin::kManagement);
    if (!refusal.empty()) return throwWithMessage(thread, KnownClass::kIllegalArgumentException, refusal);
    return {};
  });
}

}  // namespace siphon::flag_beans
