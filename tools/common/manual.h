// The texts that derive from a tool's command-line definition.
#pragma once

#include <string>

#include "tools/common/command_line.h"

namespace siphon::tools {

std::string usageText(const Command& command);
std::string helpText(const Command& command);
std::string versionText(const Command& command);
std::string manPage(const Command& command);
std::string bashCompletion(const Command& command);

}  // namespace siphon::tools
