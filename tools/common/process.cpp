#include "tools/common/process.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "tools/common/deadline.h"
#include "tools/common/error.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

constexpr size_t kMaxEntrySize = size_t{256} << 20;

/// The kernel escapes line breaks in the process's name, so a key at the start of a line is genuine.
std::vector<std::string_view> statusField(std::string_view status, std::string_view key) {
  return words(splitOnce(after(status, fmt::format("\n{}:", key)), '\n').first);
}

template <typename Integer>
Integer numberAt(const std::vector<std::string_view>& fields, size_t index, int base = 10) {
  return index < fields.size() ? parseInteger<Integer>(fields[index], base).value_or(0) : 0;
}

std::optional<Process::Status> readStatus(const File& folder) {
  std::string text = folder.openAt("status", O_RDONLY).readAll(kMaxEntrySize).value_or("");
  std::vector<std::string_view> state = statusField(text, "State");
  if (state.empty()) return std::nullopt;
  if ((state[0] == "Z" || state[0] == "X") && numberAt<int>(statusField(text, "Threads"), 0) <= 1) return std::nullopt;
  auto pid = numberAt<pid_t>(statusField(text, "Tgid"), 0);
  std::vector<std::string_view> pids = statusField(text, "NStgid");  // Absent from kernels without pid namespaces.
  return Process::Status{
      .name = std::string(splitOnce(after(text, "Name:\t"), '\n').first),
      .pid = pid,
      .innerPid = pids.empty() ? pid : numberAt<pid_t>(pids, pids.size() - 1),
      .uid = numberAt<uid_t>(statusField(text, "Uid"), 1),
      .gid = numberAt<gid_t>(statusField(text, "Gid"), 1),
      .isStopped = state[0] == "T" || state[0] == "t",
      .catchesQuit = (numberAt<uint64_t>(statusField(text, "SigCgt"), 0, 16) >> (SIGQUIT - 1) & 1) != 0,
  };
}

class Stat {
 public:
  /// As proc_pid_stat(5) numbers them.
  enum Field { kState = 3, kUserTime = 14, kSystemTime = 15, kThreads = 20, kStartTime = 22, kResidentPages = 24 };

  explicit Stat(const File& folder) : text_(folder.openAt("stat", O_RDONLY).readAll(kMaxEntrySize).value_or("")) {}

  /// The name, which comes before the state, may contain anything.
  uint64_t number(Field field) const { return numberAt<uint64_t>(words(lastPart(text_, ')')), field - kState); }
  double seconds(Field field) const {
    return static_cast<double>(number(field)) / static_cast<double>(sysconf(_SC_CLK_TCK));
  }

 private:
  std::string text_;
};

/// `<start>-<end> <permissions> <offset> <device> <inode>   <path>`
Process::Mapping parseMapping(std::string_view line) {
  auto take = [&line](char separator) {
    auto [field, rest] = splitOnce(line, separator);
    line = rest;
    return field;
  };
  Process::Mapping mapping;
  mapping.start = parseInteger<uint64_t>(take('-'), 16).value_or(0);
  mapping.size = parseInteger<uint64_t>(take(' '), 16).value_or(0) - mapping.start;
  mapping.permissions = take(' ');
  take(' ');
  take(' ');
  mapping.inode = parseInteger<ino_t>(take(' ')).value_or(0);
  constexpr std::string_view kDeleted = " (deleted)";
  if (line.ends_with(kDeleted)) line.remove_suffix(kDeleted.size());
  mapping.path = trim(line);
  return mapping;
}

}  // namespace

std::optional<Process> Process::open(pid_t id) {
  File folder = File::open(fmt::format("/proc/{}", id), O_RDONLY | O_DIRECTORY);
  std::optional<Status> status = readStatus(folder);
  if (!status) return std::nullopt;
  return status->pid == id ? Process(std::move(folder), std::move(*status)) : open(status->pid);
}

std::vector<pid_t> Process::listThreaded() {
  File proc = File::open("/proc", O_PATH);
  std::vector<pid_t> pids;
  for (const std::string& name : proc.list()) {
    std::optional<pid_t> pid = parseInteger<pid_t>(name);
    struct stat tasks{};  // Like any folder it has two links, and one for each folder in it.
    if (pid && fstatat(proc.descriptor(), (name + "/task").c_str(), &tasks, 0) == 0 && tasks.st_nlink > 3) {
      pids.push_back(*pid);
    }
  }
  std::sort(pids.begin(), pids.end());
  return pids;
}

std::optional<Process::Status> Process::currentStatus() const { return readStatus(folder_); }

double Process::ageSeconds() const { return secondsOn(CLOCK_BOOTTIME) - Stat(folder_).seconds(Stat::kStartTime); }

Process::Usage Process::usage() const {
  Stat stat(folder_);
  return {.cpuSeconds = stat.seconds(Stat::kUserTime) + stat.seconds(Stat::kSystemTime),
          .threads = static_cast<int>(stat.number(Stat::kThreads)),
          .residentBytes = stat.number(Stat::kResidentPages) * sysconf(_SC_PAGESIZE)};
}

std::string Process::ownerName() const {
  std::string name = fmt::format("#{}", status_.uid);  // The form in which sudo takes a uid.
  if (FILE* users = std::fopen("/etc/passwd", "r")) {  // getpwuid would load shared libraries into a static program.
    const passwd* user = nullptr;
    while ((user = fgetpwent(users)) != nullptr && user->pw_uid != status_.uid) continue;
    if (user != nullptr) name = user->pw_name;
    std::fclose(users);
  }
  return name;
}

std::optional<std::vector<Process::Mapping>> Process::mappings() const {
  std::optional<std::string> text = openEntry("maps", O_RDONLY).readAll(kMaxEntrySize);
  if (!text) return std::nullopt;
  std::vector<Mapping> mappings;
  for (std::string_view line : lines(*text)) mappings.push_back(parseMapping(line));
  return mappings;
}

std::vector<std::string> Process::strings(const char* entry) const {
  std::string text = openEntry(entry, O_RDONLY).readAll(kMaxEntrySize).value_or("");
  std::vector<std::string_view> parts = lines(text, '\0');
  return {parts.begin(), parts.end()};
}

File Process::openEntry(const char* entry, int flags) const {
  if (File file = folder_.openAt(entry, flags); file || errno != EACCES) return file;
  ActingAsOwner owner(*this);  // In a container root often lacks CAP_SYS_PTRACE, which the owner does not need.
  return folder_.openAt(entry, flags);
}

File Process::openRoot() const {
  File root = openEntry("root", O_PATH);
  return root ? std::move(root) : File::open("/", O_PATH);
}

File Process::openTemporaryFolder() const {
  File folder = openRoot().openInside("tmp", O_PATH | O_DIRECTORY);
  if (!folder && errno == ENOSYS) fail("this kernel lacks openat2; the tools need Linux 5.6 or later");
  return folder;
}

bool Process::sendQuit() const {
  return syscall(SYS_pidfd_send_signal, folder_.descriptor(), SIGQUIT, nullptr, 0) == 0;
}

ActingAsOwner::ActingAsOwner(const Process& process)
    : isActing_(geteuid() == 0 && process.status().uid != 0), ownGid_(getegid()) {
  // The real and saved uids stay 0, so the owner can neither trace nor signal the tool meanwhile.
  if (isActing_ &&
      (setgroups(0, nullptr) != 0 || setegid(process.status().gid) != 0 || seteuid(process.status().uid) != 0)) {
    fail("cannot act as {0}, the owner of process {1} ({2}); run the tool as {0}", process.ownerName(), process.pid(),
         std::strerror(errno));
  }
}

ActingAsOwner::~ActingAsOwner() {
  if (isActing_ && (seteuid(0) != 0 || setegid(ownGid_) != 0)) std::abort();
}

}  // namespace siphon::tools
