#pragma once

#include "vm/cache/cache.h"
#include "vm/jit/request.h"
#include "vm/thread/thread.h"

// Code from earlier runs. For a running thread; nothing here polls.
namespace siphon::jit {

/// The first layer of the cache that has code for the method or one of its loops.
cache::Layer layerWithCodeFor(const Method& method);
/// Installs the newest cached code that is right for this run as it stands, and has not been used in it yet.
bool adoptCachedCode(Thread& thread, const Request& request);

}  // namespace siphon::jit
