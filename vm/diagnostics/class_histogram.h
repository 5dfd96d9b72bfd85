#pragma once

#include <string>

#include "vm/thread/thread.h"

namespace siphon {

/// The table of jmap -histo, after a full collection if `liveOnly`. Takes a safepoint, which for a large heap lasts
/// only until the process has forked.
std::string describeClassHistogram(Thread& thread, bool liveOnly);

}  // namespace siphon
