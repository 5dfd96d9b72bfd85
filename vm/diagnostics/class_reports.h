#pragma once

#include <string>

#include "vm/base/result.h"
#include "vm/thread/thread.h"

namespace siphon {

/// The table of jmap -clstats: the classes and the metadata of each loader. Takes a safepoint.
std::string describeLoaderStatistics(Thread& thread);
/// The loaders as a tree under their parents. Takes a safepoint.
std::string describeLoaderTree(Thread& thread);
/// For jmap -finalizerinfo: the objects that await their finalizers, by class.
Result<std::string> describeFinalizerQueue(Thread& thread);

}  // namespace siphon
