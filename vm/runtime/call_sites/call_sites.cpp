#include "vm/runtime/call_sites/call_sites.h"

#include "vm/runtime/call_sites/site_linking.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/link_state.h"
#include "vm/runtime/method_handles.h"
#include "vm/runtime/resolution.h"

namespace siphon {
namespace {

struct KnownBootstrap {
  std::string_view className;
  std::string_view name;
  std::string_view descriptor;
  Result<const CallTarget*> (*link)(Thread&, const DynamicSite&);
};

#define SIPHON_LOOKUP_AND_NAME "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
#define SIPHON_METHOD_TYPE "Ljava/lang/invoke/MethodType;"
#define SIPHON_GIVES_CALL_SITE ")Ljava/lang/invoke/CallSite;"

// Only the library can define classes in `java` packages, so these names mean the same to every loader.
constexpr KnownBootstrap kBootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory",
     SIPHON_LOOKUP_AND_NAME SIPHON_METHOD_TYPE SIPHON_METHOD_TYPE
     "Ljava/lang/invoke/MethodHandle;" SIPHON_METHOD_TYPE SIPHON_GIVES_CALL_SITE,
     linkLambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory",
     SIPHON_LOOKUP_AND_NAME SIPHON_METHOD_TYPE "[Ljava/lang/Object;" SIPHON_GIVES_CALL_SITE, linkLambdaWithOptions},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
     SIPHON_LOOKUP_AND_NAME SIPHON_METHOD_TYPE "Ljava/lang/String;[Ljava/lang/Object;" SIPHON_GIVES_CALL_SITE,
     linkConcatenation},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     SIPHON_LOOKUP_AND_NAME "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;"
                            "[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;",
     linkRecordMethod},
};

const KnownBootstrap* findBootstrap(const classfile::ConstantPoolView& pool, uint16_t handleIndex) {
  const classfile::MethodHandleRef handle = pool.methodHandle(handleIndex);
  if (handle.kind != classfile::ReferenceKind::kInvokeStatic) return nullptr;
  if (pool.tag(handle.memberIndex) != classfile::Tag::kMethodref) return nullptr;
  const classfile::MemberRef method = pool.memberRef(handle.memberIndex);
  for (const KnownBootstrap& row : kBootstraps) {
    if (row.name == method.name && row.className == method.className && row.descriptor == method.descriptor) {
      return &row;
    }
  }
  return nullptr;
}

}  // namespace

Result<const CallTarget*> linkKnownCallSite(Thread& thread, Class& from, uint16_t index) {
  const classfile::BootstrapMethod bootstrap = bootstrapMethodOf(from, index);
  const KnownBootstrap* row = findBootstrap(from.constants, bootstrap.methodHandleIndex);
  if (row == nullptr) return nullptr;
  HandleScope scope(thread);
  const classfile::DynamicRef reference = from.constants.dynamic(index);
  const Result<const CallTarget*> target =
      row->link(thread, {from, reference.name, reference.descriptor, bootstrap.arguments});
  if (target.ok() || !pendingExceptionIs(thread, KnownClass::kLinkageError)) return target;
  thread.takeException();
  return nullptr;
}

Result<Class*> defineSiteClass(Thread& thread, ClassWriter& writer, Class& host, Class& user) {
  const std::string bytes = writer.finish();
  const std::string source = user.externalName();
  ClassDefinition definition;
  definition.bytes = {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
  definition.source = source;
  definition.protectionDomain = thread.handle(host.mirror()->getObject(offsets.Class_protectionDomain));
  definition.lookupClass = &host;
  definition.isHidden = true;
  definition.isNestmate = true;
  definition.isStrong = host.unit == user.unit || !user.isUnloadable;
  Class* type = SIPHON_TRY(defineClass(thread, *host.loader(), definition));
  user.unit->keepAlive(*type->unit);
  type->linkState->needsVerification = false;
  SIPHON_TRY(initializeClass(thread, *type));
  return type;
}

const CallTarget* siteMethodOf(Class& type) {
  Method& method = type.methods.back();
  method.isInjected = true;
  return &callTargetFor(method, InvokeKind::kStatic);
}

}  // namespace siphon
