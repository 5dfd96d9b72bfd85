// Which nest a class belongs to (JVMS 5.4.4).
#include "formats/classfile/class_file.h"
#include "vm/runtime/deferred_messages.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/loader/link_state.h"
#include "vm/runtime/resolution.h"

namespace siphon {
namespace {

using classfile::AttributeKind;

template <typename T>
T nestAttribute(const Class& type, AttributeKind kind) {
  if (type.majorVersion < classfile::majorVersionOf(11)) return {};
  return classfile::findAttribute<T>(type.attributes(), type.constants, kind);
}

/// Empty if the host accepts it.
std::string_view whyNotMember(const Class& type, const Class& host) {
  if (host.isArray()) return "host is not an instance class";
  if (!inSameRuntimePackage(type, host)) return "types are in different packages";
  for (const uint16_t index : nestAttribute<classfile::IndexTable>(host, AttributeKind::kNestMembers)) {
    if (host.constants.className(index) == type.name) return {};
  }
  return "current type is not listed as a nest member";
}

Class* becomeOwnHost(Class& type, std::string_view reason) {
  type.linkState->nestHostError = type.unit->copyText(reason).data();
  return &type;
}

bool isVirtualMachineError(const Object* exception) {
  for (const Class* type = exception->type(); type != nullptr; type = type->super) {
    if (type->name == "java/lang/VirtualMachineError") return true;
  }
  return false;
}

Result<Class*> findNestHost(Thread& thread, Class& type) {
  const uint16_t index = nestHostIndexOf(type);
  if (index == 0) return &type;
  Class* host = resolveClass(thread, type, index).valueOrDefault();
  if (host == nullptr) {
    if (isVirtualMachineError(thread.pendingException.get())) return Thrown{};
    return becomeOwnHost(
        type, fmt::format("Nest host resolution of {} with host {} failed: {}", type.externalName(),
                          type.constants.className(index), deferred_messages::describe(thread.takeException())));
  }
  const std::string_view reason = whyNotMember(type, *host);
  if (reason.empty()) return host;
  return becomeOwnHost(
      type, fmt::format("Type {} (loader: {}) is not a nest member of {} (loader: {}): {}", type.externalName(),
                        type.loader()->nameAndId(), host->externalName(), host->loader()->nameAndId(), reason));
}

}  // namespace

uint16_t nestHostIndexOf(const Class& type) { return nestAttribute<uint16_t>(type, AttributeKind::kNestHost); }

Result<Class*> nestHostOf(Thread& thread, Class& type) {
  if (type.linkState == nullptr) return &type;
  if (type.linkState->nestHost == nullptr) type.linkState->nestHost = SIPHON_TRY(findNestHost(thread, type));
  return type.linkState->nestHost.get();
}

}  // namespace siphon
