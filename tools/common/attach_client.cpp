#include "tools/common/attach_client.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "tools/common/attach_socket.h"
#include "tools/common/deadline.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

constexpr double kHandshakeSeconds = 10;
constexpr double kStartingSeconds = 2;  // By this age a VM handles SIGQUIT, if it ever will.

/// Holds back the signals that would end the tool, so that it cleans up first. They arrive when the scope ends.
class DeferredSignals {
 public:
  DeferredSignals() {
    sigset_t deferred;
    sigemptyset(&deferred);
    for (int signal : kSignals) {
      struct sigaction action{};
      if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&deferred, signal);
    }
    sigprocmask(SIG_BLOCK, &deferred, &before_);
  }
  DeferredSignals(const DeferredSignals&) = delete;
  ~DeferredSignals() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

  static bool anyArrived() {
    sigset_t pending;
    sigpending(&pending);
    return std::any_of(std::begin(kSignals), std::end(kSignals),
                       [&](int signal) { return sigismember(&pending, signal); });
  }

 private:
  static constexpr int kSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2};
  sigset_t before_{};
};

/// The file that turns the next SIGQUIT into a request to listen. Tools that attach at the same moment take turns by
/// locking it, because a second signal would put a thread dump into the VM's log.
class Trigger {
 public:
  Trigger(const File& folder, std::string name) : folder_(folder), name_(std::move(name)) {}
  Trigger(const Trigger&) = delete;
  ~Trigger() {
    if (isHeld_) unlinkat(folder_.descriptor(), name_.c_str(), 0);
  }

  /// Returns false while another tool has its turn.
  bool tryToHold() {
    if (isHeld_) return true;
    constexpr int kFlags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK;
    file_ = folder_.openAt(name_, kFlags | O_CREAT | O_EXCL);
    if (!file_ && errno == EEXIST) {
      File found = folder_.openAt(name_, O_PATH | O_NOFOLLOW);
      if (!found) return false;
      if (!S_ISREG(found.status().st_mode) || found.status().st_uid != geteuid()) {
        fail("someone else's {} is in the way of attaching; remove it from the VM's /tmp", name_);
      }
      file_ = File::open(found.pinnedPath(), O_RDONLY | O_NONBLOCK);
    }
    if (!file_) fail("cannot create {}: {}; attaching needs a writable /tmp in the VM", name_, std::strerror(errno));
    isHeld_ = flock(file_.descriptor(), LOCK_EX | LOCK_NB) == 0 && file_.status().st_nlink > 0;
    return isHeld_;
  }

 private:
  const File& folder_;
  std::string name_;
  File file_;
  bool isHeld_ = false;
};

Process::Status requireRunning(const Process& process) {
  std::optional<Process::Status> status = process.currentStatus();
  if (!status) fail("VM {} has ended; jps lists the running VMs", process.pid());
  if (status->isStopped)
    fail("process {0} is stopped and cannot answer; resume it with: kill -CONT {0}", process.pid());
  return *status;
}

/// Returns false if nothing listens yet. A socket that is not the VM's own gets no request.
bool tryToConnect(AttachSocket& socket, const Process& process, const File& temporary) {
  std::string name = attach::socketName(process.status().innerPid);
  ActingAsOwner owner(process);
  File found = temporary.openAt(name, O_PATH | O_NOFOLLOW);
  if (!found) return false;
  if (S_ISSOCK(found.status().st_mode) && found.status().st_uid == process.status().uid) {
    int error = socket.connect(found.pinnedPath());
    if (error == ECONNREFUSED) return false;  // Left by a dead VM with the same pid.
    if (error != 0) fail("cannot connect to VM {}: {}; try again later", process.pid(), std::strerror(error));
    if (socket.peer() == process.pid()) return true;
  }
  fail("/tmp/{} is not the socket of VM {}; remove it, or give the VM a /tmp of its own", name, process.pid());
}

void requireSafeToSignal(Jvm& jvm) {
  jvm.findCounters();
  if (!jvm.isProven()) {
    fail(
        "no signal was sent to process {}, as the kernel does not show a Java VM in it; run the tool as root with "
        "CAP_SYS_PTRACE",
        jvm.pid());
  }
  const std::optional<Sample>& sample = jvm.knownSample();
  LaunchLine line = jvm.launchLine();
  if ((sample && sample->text(Counter::kCapabilities).value_or("").starts_with('0')) ||
      line.booleanFlag("DisableAttachMechanism").value_or(false)) {
    fail("VM {} runs with -XX:+DisableAttachMechanism; restart it without that flag to attach", jvm.pid());
  }
  if (line.argumentAfter("-Xrs") || line.booleanFlag("ReduceSignalUsage").value_or(false)) {
    fail("VM {} runs with -Xrs and has no attach socket, and a signal would kill it; restart it to attach", jvm.pid());
  }
  Deadline starting(kStartingSeconds - jvm.process().ageSeconds());
  while (!requireRunning(jvm.process()).catchesQuit) {
    if (!starting.pause())
      fail("VM {} does not catch SIGQUIT, so attaching would kill it; try again once it has started", jvm.pid());
  }
}

void shakeHands(AttachSocket& socket, Jvm& jvm, const File& temporary, double seconds) {
  const Process& process = jvm.process();
  // HotSpot drops a signal that comes early in its start. Only counters could have told that the start was over.
  bool mayDropSignal = !jvm.knownSample() && process.ageSeconds() < kStartingSeconds;
  DeferredSignals deferred;
  ActingAsOwner owner(process);
  Trigger trigger(temporary, attach::triggerName(process.status().innerPid));
  std::optional<Deadline> sinceSignal;
  Deadline deadline(seconds);
  do {
    bool hasTurn = trigger.tryToHold();
    if (tryToConnect(socket, process, temporary)) return;
    bool catchesQuit = requireRunning(process).catchesQuit;
    bool isDue = !sinceSignal || (sinceSignal->secondsLeft() == 0 && std::exchange(mayDropSignal, false));
    if (hasTurn && catchesQuit && isDue) {
      if (!process.sendQuit())
        fail("cannot signal VM {}: {}; run the tool as its owner", jvm.pid(), std::strerror(errno));
      sinceSignal.emplace(kStartingSeconds);
    }
  } while (!DeferredSignals::anyArrived() && deadline.pause());
  fail(
      "VM {} opened no attach socket in {} s; it may be hung, or be an old release that cannot replace a deleted "
      "socket until it restarts",
      jvm.pid(), seconds);
}

double timeoutOf(const Arguments& arguments, double defaultSeconds) {
  std::optional<std::string> text = arguments.value(kTimeoutOption.spellings);
  if (!text) return defaultSeconds;
  int seconds = parseInteger<int>(*text).value_or(0);
  if (seconds <= 0) failUsage("--timeout needs a whole number of seconds above 0, not '{}'", *text);
  return seconds;
}

}  // namespace

AttachClient::AttachClient(Jvm& jvm, const Arguments& arguments, double defaultSeconds)
    : jvm_(jvm), seconds_(timeoutOf(arguments, defaultSeconds)) {}

std::string AttachClient::ask(const attach::Request& request) const {
  for (const std::string& argument : request.arguments) {
    if (argument.size() > attach::kMaxArgumentLength || argument.find('\0') != argument.npos) {
      fail("a VM takes arguments of at most {} bytes, without NUL; shorten it", attach::kMaxArgumentLength);
    }
  }
  const Process& process = jvm_.process();
  requireRunning(process);
  File temporary = process.openTemporaryFolder();
  if (!temporary) fail("cannot open the /tmp of VM {}: {}; attaching needs one", jvm_.pid(), std::strerror(errno));
  AttachSocket socket;
  if (!tryToConnect(socket, process, temporary)) {
    requireSafeToSignal(jvm_);
    shakeHands(socket, jvm_, temporary, std::min(seconds_, kHandshakeSeconds));
  }

  std::string reply;
  AttachSocket::Outcome outcome = socket.exchange(attach::encode(request), reply, seconds_);
  if (outcome == AttachSocket::Outcome::kTimedOut) {
    fail("VM {} did not answer in {} s, and may still run the command; --timeout allows more time", jvm_.pid(),
         seconds_);
  }
  if (outcome == AttachSocket::Outcome::kTooLong) {
    fail("the reply of VM {} is over {} MB; ask for less", jvm_.pid(), AttachSocket::kMaxReplySize >> 20);
  }
  auto [firstLine, text] = splitOnce(reply, '\n');
  std::optional<int> status = attach::decodeStatus(firstLine);
  if (outcome == AttachSocket::Outcome::kBroken || !status) {
    fail("VM {} closed the connection without a reply; check that it still runs, under your user and group",
         jvm_.pid());
  }
  if (*status != attach::kSuccess) {
    fail("VM {} refused the command: {}", jvm_.pid(),
         trim(text).empty() ? fmt::format("status {}", *status) : join(words(text, "\n"), " "));
  }
  return reply.erase(0, reply.size() - text.size());
}

Jvm findOnlyOperand(const Arguments& arguments) {
  if (arguments.operands.size() != 1) {
    failUsage("give one pid or main class{}",
              arguments.operands.empty() ? "" : "; core files and debug servers need jhsdb");
  }
  return Jvm::find(arguments.operands.front());
}

}  // namespace siphon::tools
