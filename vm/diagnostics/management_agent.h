// The class library's JMX agent, which jconsole and VisualVM talk to.
#pragma once

#include <string>

#include "vm/base/result.h"
#include "vm/thread/thread.h"

namespace siphon::management_agent {

inline constexpr std::string_view kPropertyPrefix = "com.sun.management.";

/// The last step of the boot: starts it if the command line has -XX:+ManagementServer or one of its properties.
Result<void> startIfAsked(Thread& thread);

/// For clients of this user on this machine.
Result<void> startLocal(Thread& thread);
/// `settings` are `property=value`, with commas between.
Result<void> startRemote(Thread& thread, std::string_view settings);
Result<void> stopRemote(Thread& thread);
Result<std::string> describeStatus(Thread& thread);

}  // namespace siphon::management_agent
