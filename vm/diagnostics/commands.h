// What a tool can ask of the VM: the operations of the attach protocol, and the commands of jcmd.
#pragma once

#include "formats/attach/protocol.h"

namespace siphon {

/// For a thread that is not attached. It attaches only for a command that needs the heap, so the others stop no Java
/// thread and answer during a collection too.
attach::Reply executeRequest(const attach::Request& request);

}  // namespace siphon
