#include "vm/diagnostics/management_agent.h"

#include <algorithm>

#include "vm/base/flags.h"
#include "vm/object/java_string.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/vm_options.h"

namespace siphon::management_agent {
namespace {

/// A program in a module of its own does not have the agent's in its boot layer.
Result<Value> callAgent(Thread& thread, std::string_view name, std::string_view descriptor = "()V",
                        std::initializer_list<Argument> arguments = {}) {
  const Handle<String> module = thread.handle(SIPHON_TRY(newString(thread, "jdk.management.agent")));
  SIPHON_TRY(callStatic(thread, "jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;",
                        {module}));
  return callStatic(thread, "jdk/internal/agent/Agent", name, descriptor, arguments);
}

}  // namespace

Result<void> startIfAsked(Thread& thread) {
  auto isAgentProperty = [](const auto& property) { return property.first.starts_with(kPropertyPrefix); };
  if (flags.ManagementServer || std::ranges::any_of(vmOptions().properties, isAgentProperty)) {
    SIPHON_TRY(callAgent(thread, "startAgent"));
  }
  return {};
}

Result<void> startLocal(Thread& thread) {
  SIPHON_TRY(callAgent(thread, "startLocalManagementAgent"));
  return {};
}

Result<void> startRemote(Thread& thread, std::string_view settings) {
  const Handle<String> text = thread.handle(SIPHON_TRY(newString(thread, settings)));
  SIPHON_TRY(callAgent(thread, "startRemoteManagementAgent", "(Ljava/lang/String;)V", {text}));
  return {};
}

Result<void> stopRemote(Thread& thread) {
  SIPHON_TRY(callAgent(thread, "stopRemoteManagementAgent"));
  return {};
}

Result<std::string> describeStatus(Thread& thread) {
  const Value status = SIPHON_TRY(callAgent(thread, "getManagementAgentStatus", "()Ljava/lang/String;"));
  return static_cast<const String*>(status.asObject())->toUtf8() + '\n';
}

}  // namespace siphon::management_agent
