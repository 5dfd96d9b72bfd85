#include "vm/diagnostics/commands/requests.h"

#include "vm/base/statistics.h"
#include "vm/diagnostics/commands/command_table.h"
#include "vm/diagnostics/names.h"
#include "vm/object/java_string.h"
#include "vm/runtime/java_thread.h"

namespace siphon::commands {
namespace {

/// Runs no Java code, since the heap may be full.
std::string describeException(const Object* exception) {
  const auto* message = exception->getObject<String>(offsets.Throwable_detailMessage);
  return printableName(*exception->type()) + (message != nullptr ? ": " + message->toUtf8() : "") + '\n';
}

Output runAttached(const Command& command, const Call& call) {
  Thread& thread = *call.thread;
  const HandleScope scope(thread);
  if (command.needs == Needs::kJava) SIPHON_TRY(adoptThread(thread, systemThreadGroup(), "Attach Listener", true));
  return command.run(call);
}

Answer run(const Command& command, Call& call) {
  if (command.needs == Needs::kNothing) return command.run(call).value();
  if (std::atomic_ref(statistics.bootedWallMillis).load() == 0) return Answer::failure("The VM is still starting\n");
  call.thread = &Thread::attach();
  Output output = runAttached(command, call);
  Answer answer =
      output.ok() ? std::move(output).value() : Answer::failure(describeException(call.thread->takeException()));
  exitThread(*call.thread);
  return answer;
}

Answer runJcmd(std::string_view line) {
  if (line.empty()) return {};
  ParsedLine parsed = parseLine(jcmdCommands(), line);
  if (parsed.command != nullptr) return run(*parsed.command, parsed.call);
  return Answer::failure(fmt::format("java.lang.IllegalArgumentException: {}\n", parsed.refusal));
}

}  // namespace

attach::Reply executeRequest(const attach::Request& request) {
  if (request.command == "jcmd") return runJcmd(request.arguments[0]);
  const Command* operation = findCommand(attachOperations(), request.command);
  if (operation == nullptr) return Answer::failure(fmt::format("Operation {} not recognized!\n", request.command));
  Call call;
  for (size_t i = 0; i < operation->parameters.size(); i++) {
    call.values[operation->parameters[i].name] = request.arguments[i];
  }
  return run(*operation, call);
}

}  // namespace siphon::commands
