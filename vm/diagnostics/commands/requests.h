#pragma once

#include "formats/attach/protocol.h"

namespace siphon::commands {

/// Answers a tool. For threads that are not attached, several at a time; one attaches only if the command needs it.
attach::Reply executeRequest(const attach::Request& request);

}  // namespace siphon::commands
