// jdk.internal.reflect.ConstantPool, through which the library parses annotations. Its `constantPoolOop`, which each
// function gets as `owner`, is the class's mirror.
#include <algorithm>
#include <initializer_list>

#include "vm/natives/jni_entry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

using classfile::Tag;
using Tags = std::initializer_list<Tag>;

constexpr Tags kMethodTags = {Tag::kMethodref, Tag::kInterfaceMethodref};
constexpr Tags kMemberTags = {Tag::kFieldref, Tag::kMethodref, Tag::kInterfaceMethodref};

constinit LibraryClass poolClass("jdk/internal/reflect/ConstantPool");
constinit LibraryField poolOwner("jdk/internal/reflect/ConstantPool", "constantPoolOop");

/// No `tags` allow any.
Result<void> checkEntry(Thread& thread, const Class& type, jint index, Tags tags) {
  if (index <= 0 || static_cast<uint32_t>(index) >= type.constants.count()) {
    return throwNew(thread, KnownClass::kIllegalArgumentException, "Constant pool index out of bounds");
  }
  if (tags.size() != 0 && std::find(tags.begin(), tags.end(), type.constants.tag(index)) == tags.end()) {
    return throwNew(thread, KnownClass::kIllegalArgumentException, "Wrong type at constant pool index");
  }
  return {};
}

/// Runs `read(thread, type)` if the entry has one of the tags.
template <typename To, typename Read>
To readEntry(JNIEnv* env, jclass owner, jint index, Tags tags, Read read) {
  return enterVm<To>(env, [&](Thread& thread) {
    Class& type = classOf(owner);
    using Outcome = decltype(read(thread, type));
    return checkEntry(thread, type, index, tags).ok() ? read(thread, type) : Outcome();
  });
}

/// Reads it with an accessor of the pool.
template <typename To, typename Accessor>
To readNumber(JNIEnv* env, jclass owner, jint index, Tags tags, Accessor accessor) {
  return readEntry<To>(env, owner, index, tags,
                       [&](Thread&, Class& type) { return (type.constants.*accessor)(index); });
}

enum class Loading : bool { kNever, kIfNeeded };

Result<Class*> classAt(Thread& thread, Class& from, uint16_t index, Loading loading) {
  if (loading == Loading::kIfNeeded) return resolveClass(thread, from, index);
  Class* resolved = resolvedClassOrNull(from, index);
  return resolved != nullptr ? resolved : findLoadedClass(*from.loader(), from.constants.className(index));
}

Result<Object*> memberAt(Thread& thread, Class& from, uint16_t index, Loading loading) {
  const classfile::MemberRef reference = from.constants.memberRef(index);
  Class* owner = SIPHON_TRY(classAt(thread, from, reference.classIndex, loading));
  if (owner == nullptr) return nullptr;
  if (from.constants.tag(index) == Tag::kFieldref) {
    Field* field = lookUpField(*owner, reference.name, reference.descriptor);
    if (field != nullptr) return reflectField(thread, *field);
    return throwNew(thread, KnownClass::kRuntimeException, "Unable to look up field in target class");
  }
  Method* method = lookUpMethod(*owner, reference.name, reference.descriptor);
  if (method != nullptr) return reflectMethod(thread, *method);
  return throwNew(thread, KnownClass::kRuntimeException, "Unable to look up method in target class");
}

jclass readClass(JNIEnv* env, jclass owner, jint index, Loading loading) {
  return readEntry<jclass>(env, owner, index, {Tag::kClass}, [&](Thread& thread, Class& type) {
    return classAt(thread, type, index, loading).valueOrDefault();
  });
}

jobject readMember(JNIEnv* env, jclass owner, jint index, Tags tags, Loading loading) {
  return readEntry<jobject>(env, owner, index, tags, [&](Thread& thread, Class& type) {
    return memberAt(thread, type, index, loading).valueOrDefault();
  });
}

using Pool = classfile::ConstantPoolView;

}  // namespace

SIPHON_EXPORT jobject JVM_GetClassConstantPool(JNIEnv* env, jclass type) {
  return enterVm<jobject>(env, [&](Thread& thread) -> Result<Object*> {
    if (classOf(type).isPrimitive || classOf(type).isArray()) return nullptr;
    Object* pool = SIPHON_TRY(poolClass.allocate(thread));
    poolOwner.setObject(pool, handleOf(type).get());
    return pool;
  });
}

SIPHON_EXPORT jint JVM_ConstantPoolGetSize(JNIEnv* env, jobject /*pool*/, jclass owner) {
  return enterVm<jint>(env, [&](Thread&) { return classOf(owner).constants.count(); });
}

#define SIPHON_POOL_FUNCTION(type, name) \
  SIPHON_EXPORT type JVM_ConstantPoolGet##name(JNIEnv* env, jobject /*pool*/, jclass owner, jint index)

SIPHON_POOL_FUNCTION(jbyte, TagAt) { return static_cast<jbyte>(readNumber<Tag>(env, owner, index, {}, &Pool::tag)); }
SIPHON_POOL_FUNCTION(jint, IntAt) { return readNumber<jint>(env, owner, index, {Tag::kInteger}, &Pool::intValue); }
SIPHON_POOL_FUNCTION(jlong, LongAt) { return readNumber<jlong>(env, owner, index, {Tag::kLong}, &Pool::longValue); }

SIPHON_POOL_FUNCTION(jfloat, FloatAt) {
  return readNumber<jfloat>(env, owner, index, {Tag::kFloat}, &Pool::floatValue);
}

SIPHON_POOL_FUNCTION(jdouble, DoubleAt) {
  return readNumber<jdouble>(env, owner, index, {Tag::kDouble}, &Pool::doubleValue);
}

SIPHON_POOL_FUNCTION(jint, ClassRefIndexAt) {
  return readNumber<jint>(env, owner, index, kMemberTags, &Pool::firstIndex);
}

SIPHON_POOL_FUNCTION(jint, NameAndTypeRefIndexAt) {
  return readNumber<jint>(env, owner, index,
                          {Tag::kFieldref, Tag::kMethodref, Tag::kInterfaceMethodref, Tag::kInvokeDynamic},
                          &Pool::secondIndex);
}

SIPHON_POOL_FUNCTION(jclass, ClassAt) { return readClass(env, owner, index, Loading::kIfNeeded); }

SIPHON_POOL_FUNCTION(jclass, ClassAtIfLoaded) { return readClass(env, owner, index, Loading::kNever); }

SIPHON_POOL_FUNCTION(jobject, MethodAt) { return readMember(env, owner, index, kMethodTags, Loading::kIfNeeded); }

SIPHON_POOL_FUNCTION(jobject, MethodAtIfLoaded) { return readMember(env, owner, index, kMethodTags, Loading::kNever); }

SIPHON_POOL_FUNCTION(jobject, FieldAt) { return readMember(env, owner, index, {Tag::kFieldref}, Loading::kIfNeeded); }

SIPHON_POOL_FUNCTION(jobject, FieldAtIfLoaded) {
  return readMember(env, owner, index, {Tag::kFieldref}, Loading::kNever);
}

SIPHON_POOL_FUNCTION(jstring, StringAt) {
  return readEntry<jstring>(env, owner, index, {Tag::kString}, [&](Thread& thread, Class& type) {
    return internString(thread, type.constants.string(index)).valueOrDefault();
  });
}

SIPHON_POOL_FUNCTION(jstring, UTF8At) {
  return readEntry<jstring>(env, owner, index, {Tag::kUtf8}, [&](Thread& thread, Class& type) {
    return newString(thread, type.constants.utf8(index)).valueOrDefault();
  });
}

SIPHON_POOL_FUNCTION(jobjectArray, MemberRefInfoAt) {
  return readEntry<jobjectArray>(env, owner, index, kMemberTags, [&](Thread& thread, Class& type) {
    const classfile::MemberRef member = type.constants.memberRef(index);
    const std::string_view texts[] = {member.className, member.name, member.descriptor};
    return makeStringArray(thread, texts).valueOrDefault();
  });
}

SIPHON_POOL_FUNCTION(jobjectArray, NameAndTypeRefInfoAt) {
  return readEntry<jobjectArray>(env, owner, index, {Tag::kNameAndType}, [&](Thread& thread, Class& type) {
    const classfile::NameAndType entry = type.constants.nameAndType(index);
    const std::string_view texts[] = {entry.name, entry.descriptor};
    return makeStringArray(thread, texts).valueOrDefault();
  });
}

#undef SIPHON_POOL_FUNCTION

}  // namespace siphon
