#include "vm/natives/management/diagnostic_beans.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "vm/diagnostics/commands/command_table.h"
#include "vm/diagnostics/heap_dump/heap_dump.h"
#include "vm/natives/jni_entry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/strings.h"

namespace siphon::diagnostic_beans {
namespace {

using commands::Command;
using commands::Parameter;
using commands::Right;

constinit LibraryClass ioExceptionClass("java/io/IOException");

std::span<const Command> offeredCommands() {
  static const auto& offered = *[] {
    auto* rows = new std::vector<Command>;
    std::ranges::copy_if(commands::jcmdCommands(), std::back_inserter(*rows),
                         [](const Command& command) { return command.right != Right::kAttachOnly; });
    return rows;
  }();
  return offered;
}

Result<std::string> textOf(Thread& thread, const String* string) {
  if (string == nullptr) return throwNullPointer(thread);
  return string->toUtf8();
}

Result<const Command*> commandNamed(Thread& thread, const String* name) {
  const Command* command = findCommand(offeredCommands(), SIPHON_TRY(textOf(thread, name)));
  if (command == nullptr) return throwNew(thread, KnownClass::kIllegalArgumentException, "Unknown diagnostic command");
  return command;
}

CommandRecord recordOf(const Command& command) {
  CommandRecord record{command.name,
                       command.help,
                       command.impact(),
                       "java.lang.management.ManagementPermission",
                       command.right == Right::kControl ? "control" : "monitor",
                       nullptr,
                       static_cast<int>(command.parameters.size()),
                       JNI_TRUE};
  if (command.right == Right::kReadProperties) {
    record.permissionClass = "java.util.PropertyPermission";
    record.permissionName = "*";
    record.permissionAction = "read";
  }
  return record;
}

}  // namespace

jint dumpHeap(JNIEnv* env, jstring path, jboolean liveOnly) {
  return enterVm<jint>(env, [&](Thread& thread) -> Result<jint> {
    const HeapDumpRequest request{SIPHON_TRY(textOf(thread, handleOf<String>(path).get())), liveOnly != JNI_FALSE};
    const int error = request.path.find('\0') == std::string::npos ? siphon::dumpHeap(thread, request).error : EINVAL;
    if (error == 0) return 0;
    const Handle<String> message = thread.handle(SIPHON_TRY(newString(thread, std::strerror(error))));
    Class& type = *SIPHON_TRY(ioExceptionClass.load(thread));
    return throwObject(thread, SIPHON_TRY(construct(thread, type, "(Ljava/lang/String;)V", {message})));
  });
}

jobjectArray getCommandNames(JNIEnv* env) {
  std::vector<std::string_view> names;
  for (const Command& command : offeredCommands()) names.emplace_back(command.name);
  return enterVm<jobjectArray>(env, [&](Thread& thread) { return makeStringArray(thread, names); });
}

void getCommands(JNIEnv* env, jobjectArray names, CommandRecord* records) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    const Handle<ObjectArray> array = handleOf<ObjectArray>(names);
    for (int32_t i = 0; i < array->length(); i++) {
      records[i] = recordOf(*SIPHON_TRY(commandNamed(thread, array->at<String>(i))));
    }
    return {};
  });
}

void getParameters(JNIEnv* env, jstring name, ParameterRecord* records) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    const Command* command = SIPHON_TRY(commandNamed(thread, handleOf<String>(name).get()));
    int arguments = 0;
    for (const Parameter& parameter : command->parameters) {
      const bool isOption = parameter.kind == Parameter::Kind::kOption;
      *records++ = {parameter.name,
                    parameter.help,
                    parameter.typeName(),
                    parameter.type == Parameter::Type::kBoolean ? "false" : nullptr,
                    parameter.kind == Parameter::Kind::kArgument,
                    isOption,
                    JNI_FALSE,
                    isOption ? -1 : arguments++};
    }
    return {};
  });
}

jstring executeCommand(JNIEnv* env, jstring line) {
  return enterVm<jstring>(env, [&](Thread& thread) -> Result<Object*> {
    commands::ParsedLine parsed =
        parseLine(offeredCommands(), SIPHON_TRY(textOf(thread, handleOf<String>(line).get())));
    parsed.call.thread = &thread;
    const commands::Answer answer = parsed.command != nullptr ? SIPHON_TRY(parsed.command->run(parsed.call))
                                                              : commands::Answer::failure(parsed.refusal);
    if (answer.status != attach::kSuccess) {
      return throwWithMessage(thread, KnownClass::kIllegalArgumentException, answer.text);
    }
    return SIPHON_TRY(newString(thread, answer.text));
  });
}

}  // namespace siphon::diagnostic_beans
