#include "tools/jstat/sampler.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>

#include "tools/common/deadline.h"
#include "tools/common/error.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

constexpr std::string_view kFileScheme = "file:";

std::string pathOf(std::string_view url) {
  std::string_view rest = url.substr(kFileScheme.size());
  if (rest.starts_with("//localhost/")) rest = after(rest, "//localhost");
  std::string path;
  while (!rest.empty()) {
    auto escaped = rest.size() > 2 && rest[0] == '%' ? parseInteger<uint8_t>(rest.substr(1, 2), 16) : std::nullopt;
    path += escaped ? static_cast<char>(*escaped) : rest[0];
    rest.remove_prefix(escaped ? 3 : 1);
  }
  return path;
}

}  // namespace

Sampler::Sampler(std::string_view operand) {
  if (operand.starts_with(kFileScheme)) {
    savedFile_ = CounterSource::ofPath(pathOf(operand));
  } else {
    jvm_ = Jvm::find(operand);
    exitEvent_ = File(static_cast<int>(syscall(SYS_pidfd_open, jvm_->pid(), 0)));
  }
}

Sample Sampler::first() {
  Sample sample = source().read();
  startSeconds_ = secondsOn(CLOCK_MONOTONIC);
  return sample;
}

std::optional<Sample> Sampler::next(double intervalSeconds) {
  double elapsed = secondsOn(CLOCK_MONOTONIC) - startSeconds_;
  Deadline due(intervalSeconds > 0 ? intervalSeconds - std::fmod(elapsed, intervalSeconds) : 0);
  // With no events asked for, poll reports only that a pipe's reader or a terminal has gone.
  pollfd watched[] = {{STDOUT_FILENO, 0, 0}, {exitEvent_.descriptor(), POLLIN, 0}};
  timespec left{};
  do {
    left = toTimespec(due.secondsLeft());
  } while (ppoll(watched, std::size(watched), &left, nullptr) < 0 && errno == EINTR);
  if (watched[0].revents != 0 || hasEnded()) return std::nullopt;

  if (jvm_ && source().isDeletedFile()) jvm_->relocateCounters();
  if (std::optional<Sample> sample = source().readIfReady()) return sample;
  // A VM's memory goes some time before its process does.
  constexpr int kExitMillis = 1000;
  if (jvm_ && poll(&watched[1], 1, kExitMillis) > 0 && hasEnded()) return std::nullopt;
  return source().read();
}

bool Sampler::hasEnded() {
  if (!jvm_ || jvm_->process().currentStatus()) return false;
  if (source().isFile() && !source().isDeletedFile()) {
    fail("VM {} was killed or has crashed; look at its log, and at the kernel's for lack of memory", jvm_->pid());
  }
  return true;
}

}  // namespace siphon::tools
