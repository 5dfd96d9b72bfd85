#pragma once

#include <string>

#include "vm/thread/thread.h"

namespace siphon {

/// The table of jmap -histo, after a full collection if `liveOnly`. Takes a safepoint.
std::string describeClassHistogram(Thread& thread, bool liveOnly);

}  // namespace siphon
