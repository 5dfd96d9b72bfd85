#include "tools/jheap/live_dump.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "tools/common/attach_client.h"
#include "tools/common/output.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

/// A new folder that only the VM's user can enter. A child process waits to remove it, so it also goes if the tool is
/// interrupted or killed.
class PrivateFolder {
 public:
  PrivateFolder(const Process& process, const std::string& parentPath) {
    const File root = process.openRoot();
    const ActingAsOwner owner(process);
    parent_ = root.openInside(parentPath, O_PATH | O_DIRECTORY);
    std::string path = parent_.pinnedPath() + "/jheap-XXXXXX";
    if (parent_ && mkdtemp(path.data()) != nullptr) {
      name_ = lastPart(path, '/');
      folder_ = parent_.openAt(name_, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    }
    if (!folder_) {
      fail("cannot make a folder in {} of VM {}: {}; name another with --dump-folder", parentPath, process.pid(),
           std::strerror(errno));
    }
    startRemover();
  }
  PrivateFolder(const PrivateFolder&) = delete;
  ~PrivateFolder() {
    lifeline_ = File();
    waitpid(remover_, nullptr, 0);
  }

  const std::string& name() const { return name_; }
  const File& folder() const { return folder_; }

 private:
  void startRemover() {
    int ends[2];
    if (pipe(ends) != 0 || (remover_ = fork()) < 0) {
      const int error = errno;
      remove();
      fail("cannot start a process: {}; take the dump with jmap -dump", std::strerror(error));
    }
    const File readingEnd(ends[0]);
    lifeline_ = File(ends[1]);
    if (remover_ != 0) return;
    setsid();  // Out of the reach of Ctrl-C.
    lifeline_ = File();
    readingEnd.readAll(1);
    remove();
    std::_Exit(0);
  }

  void remove() const {
    for (const std::string& entry : folder_.list()) unlinkat(folder_.descriptor(), entry.c_str(), 0);
    unlinkat(parent_.descriptor(), name_.c_str(), AT_REMOVEDIR);
  }

  File parent_, folder_, lifeline_;
  std::string name_;
  pid_t remover_ = -1;
};

}  // namespace

File takeDump(Jvm& jvm, const Arguments& arguments) {
  requireOwnership(jvm.process());
  jvm.findCounters();
  const AttachClient client(jvm, arguments, kHeapWalkSeconds);
  const std::string parent = absolutePath(arguments.value(kDumpFolderOption.spellings).value_or("/tmp"));
  const PrivateFolder place(jvm.process(), parent);
  writeError(
      fmt::format("VM {} will pause for a full collection and a heap dump, which is removed afterwards", jvm.pid()));
  const std::string reply = client.ask({"dumpheap", {fmt::format("{}/{}/heap.hprof", parent, place.name()), "-live"}});
  const ActingAsOwner owner(jvm.process());
  const File dump = place.folder().openAt("heap.hprof", O_PATH | O_NOFOLLOW);
  File opened = S_ISREG(dump.status().st_mode) ? File::open(dump.pinnedPath(), O_RDONLY) : File();
  if (!opened || !contains(reply, "Heap dump file created")) {
    fail("VM {} wrote no complete dump in {} ({}); name a folder with room with --dump-folder", jvm.pid(), parent,
         lastPart(trim(reply), '\n'));
  }
  return opened;
}

}  // namespace siphon::tools
