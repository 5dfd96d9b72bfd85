#pragma once

#include "tools/common/command_line.h"
#include "tools/common/file.h"
#include "tools/common/jvm.h"

namespace siphon::tools {

inline constexpr Option kDumpFolderOption{
    .spellings = "--dump-folder",
    .value = "<folder>",
    .help = "With a pid, where the VM writes its dump for a moment, as the VM sees it; by default /tmp"};

/// Has the VM that the operand names dump its live objects. The file that is returned has no name any more.
File takeDump(Jvm& jvm, const Arguments& arguments);

}  // namespace siphon::tools
