#pragma once

#include "vm/heap/marker.h"

namespace siphon {

/// The second half of a full collection: slides the marked objects together, into old as far as they fit, updates all
/// references and weak tables, and clears the marks. Unless it is `thorough`, it leaves a few holes in a dense prefix
/// of old rather than move all that follows them. Returns the bytes that it has moved from young to old.
size_t compactLiveObjects(Marks& marks, bool thorough);

}  // namespace siphon
