#pragma once

#include "vm/diagnostics/commands/command.h"

namespace siphon::commands {

/// What jcmd and the DiagnosticCommand bean offer, sorted by name.
std::span<const Command> jcmdCommands();
/// The other operations of the attach protocol. They are given a request's arguments as their parameters, in order.
std::span<const Command> attachOperations();

}  // namespace siphon::commands
