#pragma once

#include "vm/image/object_archive.h"

// The VM's own side of the boot layer: its modules and packages, what they read and whom they export to.
namespace siphon::image {

/// The java.lang.Module objects have been added to `objects`.
void writeModuleTable(NumberWriter& output, ObjectArchiveWriter& objects);
Result<void> defineModulesOfTable(Thread& thread, NumberReader input, const ObjectArchive& objects);

}  // namespace siphon::image
