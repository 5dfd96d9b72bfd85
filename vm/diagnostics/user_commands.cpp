#include "vm/diagnostics/user_commands.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "vm/base/text.h"
#include "vm/diagnostics/pid_pattern.h"

namespace siphon {
namespace {

/// Not system(), which ignores SIGQUIT meanwhile, so that a command could not attach. Returns a value of errno, or 0.
int runInShell(const char* command) {
  const char* words[] = {"sh", "-c", command, nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", nullptr, nullptr, const_cast<char**>(words), environ);
  while (error == 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  return error;
}

}  // namespace

void runUserCommands(std::string_view commands, FunctionRef<void(std::string_view)> say) {
  auto sayAll = [&](std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) say(part);
  };
  while (!commands.empty()) {
    while (takePrefix(commands, " ")) continue;
    fmt::memory_buffer command = expandPid(takeUntil(commands, ';'));
    if (command.size() == 0) continue;
    command.push_back('\0');
    sayAll({"#   Executing /bin/sh -c \"", command.data(), "\"...\n"});
    if (const int error = runInShell(command.data())) sayAll({"#   Cannot run it: ", std::strerror(error), "\n"});
  }
}

}  // namespace siphon
