// What is wrong with a VM's memory, judged from its history alone. docs/jtop.md states each rule.
#pragma once

#include <string>
#include <vector>

#include "tools/jtop/history.h"

namespace siphon::tools::jtop {

struct Finding {
  std::string_view id;  ///< One word, for scripts and for the list.
  std::string_view title;
  std::string evidence;
  std::string advice;
};

/// The gravest first. The pid goes into the commands that are advised.
std::vector<Finding> diagnose(const History& history, int pid);

}  // namespace siphon::tools::jtop
