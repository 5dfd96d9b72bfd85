#pragma once

#include <string>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

// The JDK image: work that every start would repeat, done once by the build. See docs/start-up.md.
//
// It has two parts, which are used or passed over independently. Neither ever reports a failure but to the log.
namespace siphon::image {

// class_image.cpp: the JDK's commonly used classes, parsed.

/// Before the first class is loaded.
void openClasses();
/// Loads the classes of the list beside the image, and writes them. Returns the cause of a failure, or else nothing.
Result<std::string> writeClasses(Thread& thread);

// module_graph.cpp: the objects that the module system builds as it boots. In the order of the boot:

/// Puts them into the heap, if there are some for these options. Before any Java code runs.
Result<void> loadModuleGraph(Thread& thread);
/// Gives a class that is being initialised its part of them, if it has one.
Result<void> initializeFromArchive(Thread& thread, Class& type);
/// Tells the VM of their modules, when the library has taken the boot layer.
Result<void> defineArchivedModules(Thread& thread);
/// Applies the options that only add to the boot layer, such as --add-opens. Throws what the library does for bad ones.
Result<void> finishModuleGraph(Thread& thread);

/// Right after the module system has booted plainly. The class loaders are of little use afterwards.
/// Returns the cause of a failure, or else nothing.
Result<std::string> writeModuleGraph(Thread& thread);

}  // namespace siphon::image
