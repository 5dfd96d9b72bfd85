// Natives that ask who is calling: Reflection.getCallerClass(), access control and the security manager.

#include <vector>

#include "vm/natives/jni_entry.h"
#include "vm/natives/native_table.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/reflection.h"
#include "vm/thread/stack_walker.h"

namespace siphon {
namespace {

constexpr std::string_view kContext = "java/security/AccessControlContext";
constinit LibraryClass contextClass(kContext);
constinit LibraryField domainsField(kContext, "context");
constinit LibraryField privilegedContextField(kContext, "privilegedContext");
constinit LibraryField isPrivilegedField(kContext, "isPrivileged");
constinit LibraryField isAuthorizedField(kContext, "isAuthorized");
constinit LibraryClass domainClass("java/security/ProtectionDomain");
constinit LibraryField inheritedContextField("java/lang/Thread", "inheritedAccessControlContext");

// The parameters of AccessController.executePrivileged(action, context, caller).
constexpr int kContextLocal = 1;
constexpr int kCallerLocal = 2;

bool extendsKnown(const Class& type, KnownClass id) { return known(id) != nullptr && type.isSubtypeOf(*known(id)); }

/// Reflection and method handles call on behalf of the frames below them.
bool isGoBetween(const Method& method) {
  return method.isLambdaForm || extendsKnown(*method.holder, KnownClass::kMethodAccessorImpl) ||
         (method.holder == known(KnownClass::kReflectMethod) && method.name() == "invoke");
}

Result<Object*> callerClass(Thread& thread) {
  // Frame 0 is getCallerClass() itself, and frame 1 the method that asks.
  int depth = 0;
  bool mayAsk = true;
  Object* caller = nullptr;
  forEachJavaFrame(thread, [&](const JavaFrame& frame) {
    if (depth == 1) mayAsk = frame.method->isCallerSensitive;
    if (depth++ > 1 && !isGoBetween(*frame.method)) caller = frame.method->holder->mirror();
    return mayAsk && caller == nullptr;
  });
  if (!mayAsk) return throwNew(thread, KnownClass::kInternalError, "CallerSensitive annotation expected at frame 1");
  return caller;
}

Result<Object*> classContext(Thread& thread) {
  std::vector<Class*> classes;
  forEachJavaFrame(thread, [&](const JavaFrame& frame) {
    if (!frame.method->isNative() && !isGoBetween(*frame.method)) classes.push_back(frame.method->holder);
    return true;
  });
  return makeClassArray(thread, classes.size(), [&](size_t index) -> Result<Class*> { return classes[index]; });
}

Object* latestUserDefinedLoader(Thread& thread) {
  Object* loader = nullptr;
  forEachJavaFrame(thread, [&](const JavaFrame& frame) {
    const Class& holder = *frame.method->holder;
    if (isTrustedLoader(*holder.loader()) || extendsKnown(holder, KnownClass::kMethodAccessorImpl) ||
        extendsKnown(holder, KnownClass::kConstructorAccessorImpl)) {
      return true;
    }
    loader = javaLoaderOf(*holder.loader());
    return false;
  });
  return loader;
}

/// The protection domains of the frames down to the latest doPrivileged().
struct StackDomains {
  explicit StackDomains(Thread& thread) {
    int depth = 0;
    forEachJavaFrame(thread, [&](const JavaFrame& frame) {
      const Method& method = *frame.method;
      isPrivileged = method.name() == "executePrivileged" && method.holder->name == "java/security/AccessController";
      if (isPrivileged) privilegedContext = thread.handle(referenceInLocal(thread, depth, kContextLocal));
      const Object* mirror = isPrivileged ? referenceInLocal(thread, depth, kCallerLocal) : method.holder->mirror();
      Object* domain = mirror != nullptr ? mirror->getObject(offsets.Class_protectionDomain) : nullptr;
      if (domain != nullptr && (domains.empty() || domains.back().get() != domain)) {
        domains.push_back(thread.handle(domain));
      }
      depth++;
      return !isPrivileged;
    });
  }

  std::vector<Handle<>> domains;
  Handle<> privilegedContext;
  bool isPrivileged = false;
};

/// Null stands for privileged system code.
Result<Object*> stackContext(Thread& thread) {
  const StackDomains stack(thread);
  if (stack.domains.empty() && stack.isPrivileged && stack.privilegedContext.isNull()) return nullptr;
  const Handle<> context = thread.handle(SIPHON_TRY(contextClass.allocate(thread)));
  if (!stack.domains.empty()) {
    Class& element = *SIPHON_TRY(domainClass.load(thread));
    auto domainAt = [&](size_t index) -> Result<Object*> { return stack.domains[index].get(); };
    domainsField.setObject(context, SIPHON_TRY(makeObjectArray(thread, element, stack.domains.size(), domainAt)));
  }
  privilegedContextField.setObject(context, stack.privilegedContext.get());
  isPrivilegedField.set(context.get(), stack.isPrivileged);
  isAuthorizedField.set(context.get(), true);
  return context.get();
}

/// That the object is passed to a native method is all that the library needs: the compiler must then allocate it.
void ensureMaterialized(Thread& /*thread*/, Object* /*object*/) {}

constexpr BuiltinNative kReflection[] = {{"getCallerClass", "()Ljava/lang/Class;", builtin<callerClass>}};
constexpr BuiltinNative kAccessController[] = {
    {"getStackAccessControlContext", "()Ljava/security/AccessControlContext;", builtin<stackContext>},
    {"ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V", builtin<ensureMaterialized>},
};
constexpr BuiltinClass kClasses[] = {{"jdk/internal/reflect/Reflection", kReflection},
                                     {"java/security/AccessController", kAccessController}};

}  // namespace

std::span<const BuiltinClass> callerBuiltins() { return kClasses; }

SIPHON_EXPORT jclass JVM_GetCallerClass(JNIEnv* env) { return enterVm<jclass>(env, callerClass); }

SIPHON_EXPORT jobjectArray JVM_GetClassContext(JNIEnv* env) { return enterVm<jobjectArray>(env, classContext); }

SIPHON_EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv* env) {
  return enterVm<jobject>(env, latestUserDefinedLoader);
}

SIPHON_EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv* env, jclass /*controller*/) {
  return enterVm<jobject>(env, stackContext);
}

SIPHON_EXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv* env, jclass /*controller*/) {
  return enterVm<jobject>(env, [](Thread& thread) { return inheritedContextField.getObject(thread.javaThread.get()); });
}

}  // namespace siphon
