// The other classes that a class's attributes name: inner and outer ones, nestmates and permitted subclasses.
#include <optional>
#include <vector>

#include "formats/classfile/class_file.h"
#include "vm/natives/jni_entry.h"
#include "vm/runtime/access.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

using classfile::AttributeKind;
using classfile::InnerClass;

/// Empty if it is missing, or if the class file is from before the release that gave the attribute a meaning.
template <typename T>
T attributeOf(const Class& type, AttributeKind kind, int sinceRelease = 1) {
  if (type.majorVersion < classfile::majorVersionOf(sinceRelease)) return {};
  return findAttribute<T>(type.attributes(), type.constants, kind);
}

classfile::InnerClasses innerClassesOf(const Class& type) {
  return attributeOf<classfile::InnerClasses>(type, AttributeKind::kInnerClasses);
}

classfile::EnclosingMethod enclosingMethodOf(const Class& type) {
  return attributeOf<classfile::EnclosingMethod>(type, AttributeKind::kEnclosingMethod, 5);
}

/// For a Class constant of `from`, or index 0. The names of inner classes differ at their ends.
bool hasName(const Class& from, uint16_t index, std::string_view name) {
  if (index == 0) return false;
  const std::string_view found = from.constants.className(index);
  return found.size() == name.size() && found.back() == name.back() && found == name;
}

/// Whether a Class constant of `from`, or index 0, stands for `type`. Loads no class of another name.
Result<bool> refersTo(Thread& thread, Class& from, uint16_t index, const Class& type) {
  if (!hasName(from, index, type.name)) return false;
  return &from == &type || SIPHON_TRY(resolveClass(thread, from, index)) == &type;
}

/// The entry in which an inner class describes itself.
std::optional<InnerClass> ownEntry(const Class& type) {
  for (const InnerClass& entry : innerClassesOf(type)) {
    if (hasName(type, entry.innerClassIndex, type.name)) return entry;
  }
  return std::nullopt;
}

Result<void> checkListedIn(Thread& thread, Class& outer, const Class& inner, bool isMember) {
  for (const InnerClass& entry : innerClassesOf(outer)) {
    if (!hasName(outer, entry.innerClassIndex, inner.name)) continue;
    if (isMember ? !SIPHON_TRY(refersTo(thread, outer, entry.outerClassIndex, outer)) : entry.outerClassIndex != 0) {
      continue;
    }
    if (SIPHON_TRY(refersTo(thread, outer, entry.innerClassIndex, inner))) return {};
  }
  return throwNew(thread, KnownClass::kIncompatibleClassChangeError, "{} and {} disagree on InnerClasses attribute",
                  outer.externalName(), inner.externalName());
}

Result<Class*> declaringClassOf(Thread& thread, Class& type) {
  const std::optional<InnerClass> entry = ownEntry(type);
  if (!entry) return nullptr;
  const bool isMember = entry->outerClassIndex != 0;
  const uint16_t outerIndex = isMember ? entry->outerClassIndex : enclosingMethodOf(type).classIndex;
  if (outerIndex == 0) return nullptr;
  Class* outer = SIPHON_TRY(resolveClass(thread, type, outerIndex));
  SIPHON_TRY(checkListedIn(thread, *outer, type, isMember));
  return isMember ? outer : nullptr;
}

/// Null for one that cannot be loaded. Only running out of memory or stack is an error.
Result<Class*> resolveIfPossible(Thread& thread, Class& from, uint16_t index) {
  const Result<Class*> type = resolveClass(thread, from, index);
  if (type.ok()) return type.value()->isArray() ? nullptr : type.value();
  if (pendingExceptionIs(thread, KnownClass::kOutOfMemoryError) ||
      pendingExceptionIs(thread, KnownClass::kStackOverflowError)) {
    return Thrown{};
  }
  thread.takeException();
  return nullptr;
}

Result<Object*> toClassArray(Thread& thread, const std::vector<Class*>& classes) {
  return makeClassArray(thread, classes.size(), [&](size_t i) { return classes[i]; });
}

Result<Class*> visibleNestHost(Thread& thread, Class& type) {
  return type.isPrimitive || type.isArray() ? &type : SIPHON_TRY(nestHostOf(thread, type));
}

}  // namespace

SIPHON_EXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    Class& outer = classOf(mirror);
    std::vector<Class*> members;
    for (const InnerClass& entry : innerClassesOf(outer)) {
      if (entry.innerClassIndex != 0 && SIPHON_TRY(refersTo(thread, outer, entry.outerClassIndex, outer))) {
        members.push_back(SIPHON_TRY(resolveClass(thread, outer, entry.innerClassIndex)));
      }
    }
    return toClassArray(thread, members);
  });
}

SIPHON_EXPORT jclass JVM_GetDeclaringClass(JNIEnv* env, jclass mirror) {
  return enterVm<jclass>(env, [&](Thread& thread) { return declaringClassOf(thread, classOf(mirror)); });
}

SIPHON_EXPORT jstring JVM_GetSimpleBinaryName(JNIEnv* env, jclass mirror) {
  return enterVm<jstring>(env, [&](Thread& thread) -> Result<String*> {
    const std::optional<InnerClass> entry = ownEntry(classOf(mirror));
    if (!entry || entry->nameIndex == 0) return nullptr;
    return internString(thread, classOf(mirror).constants.utf8(entry->nameIndex));
  });
}

/// The enclosing class, then the method's name and descriptor, which are null in an initialiser.
SIPHON_EXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    Class& type = classOf(mirror);
    const classfile::EnclosingMethod enclosing = enclosingMethodOf(type);
    if (enclosing.classIndex == 0) return nullptr;
    return makeObjectArray(thread, *known(KnownClass::kObject), 3, [&](size_t i) -> Result<Object*> {
      if (i == 0) return SIPHON_TRY(resolveClass(thread, type, enclosing.classIndex))->mirror();
      if (enclosing.methodIndex == 0) return nullptr;
      const classfile::NameAndType method = type.constants.nameAndType(enclosing.methodIndex);
      return SIPHON_TRY(newString(thread, i == 1 ? method.name : method.descriptor));
    });
  });
}

SIPHON_EXPORT jclass JVM_GetNestHost(JNIEnv* env, jclass mirror) {
  return enterVm<jclass>(env, [&](Thread& thread) { return visibleNestHost(thread, classOf(mirror)); });
}

SIPHON_EXPORT jboolean JVM_AreNestMates(JNIEnv* env, jclass first, jclass second) {
  return enterVm<jboolean>(env, [&](Thread& thread) { return areNestmates(thread, classOf(first), classOf(second)); });
}

SIPHON_EXPORT jobjectArray JVM_GetNestMembers(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    Class* host = SIPHON_TRY(visibleNestHost(thread, classOf(mirror)));
    std::vector<Class*> members{host};
    if (host->isHidden) return toClassArray(thread, members);
    for (const uint16_t index : attributeOf<classfile::IndexTable>(*host, AttributeKind::kNestMembers, 11)) {
      Class* member = SIPHON_TRY(resolveIfPossible(thread, *host, index));
      if (member != nullptr && SIPHON_TRY(nestHostOf(thread, *member)) == host) members.push_back(member);
    }
    return toClassArray(thread, members);
  });
}

SIPHON_EXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    Class& type = classOf(mirror);
    const auto permitted = attributeOf<classfile::IndexTable>(type, AttributeKind::kPermittedSubclasses, 17);
    if (permitted.empty()) return nullptr;
    std::vector<Class*> subclasses;
    for (const uint16_t index : permitted) {
      if (Class* subclass = SIPHON_TRY(resolveIfPossible(thread, type, index))) subclasses.push_back(subclass);
    }
    return toClassArray(thread, subclasses);
  });
}

}  // namespace siphon
