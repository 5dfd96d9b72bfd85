#pragma once

#include <string>

#include "vm/thread/thread.h"

namespace siphon {

/// The table of jmap -histo, garbage included. Takes a safepoint.
std::string describeClassHistogram(Thread& thread);

}  // namespace siphon
