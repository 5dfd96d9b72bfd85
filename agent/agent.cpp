#include "agent/agent.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <ctime>
#include <mutex>

#include "agent/attach_server.h"
#include "agent/counter_publisher.h"
#include "vm/base/flags.h"
#include "vm/base/print.h"
#include "vm/diagnostics/commands/requests.h"
#include "vm/diagnostics/out_of_memory.h"
#include "vm/diagnostics/thread_dump.h"
#include "vm/runtime/java_thread.h"
#include "vm/runtime/out_of_memory_hook.h"

namespace siphon::agent {
namespace {

/// No tool waits longer than this for the socket, so an older trigger file is a leftover.
constexpr time_t kHandshakeSeconds = 11;

std::mutex serverMutex;
AttachServer* server = nullptr;
bool hasEnded = false;

/// Returns false if it was open already.
bool openSocket() {
  const std::lock_guard lock(serverMutex);
  if (server == nullptr) server = new AttachServer("/tmp/" + attach::socketName(getpid()), commands::executeRequest);
  if (hasEnded || server->isOpen()) return false;
  if (const std::string cause = server->open(); !cause.empty()) {
    printTo(stderr, "Siphon warning: cannot open the attach socket in /tmp: {}\n", cause);
  }
  return true;
}

void closeSocket() {
  const std::lock_guard lock(serverMutex);
  hasEnded = true;
  if (server != nullptr) server->close();
}

/// Returns whether the signal came from a tool that wants to attach.
bool answerHandshake() {
  if (flags.DisableAttachMechanism) return false;
  for (const char* folder : {"", "/tmp/"}) {
    struct stat trigger{};
    if (lstat((folder + attach::triggerName(getpid())).c_str(), &trigger) != 0) continue;
    if (trigger.st_uid != 0 && trigger.st_uid != geteuid()) continue;
    if (openSocket() || std::time(nullptr) - trigger.st_mtime <= kHandshakeSeconds) return true;
  }
  return false;
}

}  // namespace

void start() {
  outOfMemoryHook = reactToOutOfMemory;
  if (flags.UsePerfData) startPublishingCounters();
  if (flags.DisableAttachMechanism) return;
  atVmExit(closeSocket);
  if (flags.ReduceSignalUsage) openSocket();  // No handshake can come.
}

void onQuitSignal(Thread& thread) {
  if (StateScope outside(thread, ThreadState::kInNative); answerHandshake()) return;
  printQuitReport(thread);
}

}  // namespace siphon::agent
