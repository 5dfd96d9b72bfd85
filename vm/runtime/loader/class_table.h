#pragma once

#include "vm/base/result.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/thread/thread.h"

namespace siphon {

/// Records `loader` as initiating `type`, unless it has a class of that name. Returns the one that it has now.
/// Throws LinkageError if a loader constraint demands another class; collects only then.
Result<Class*> recordInitiatingLoader(Thread& thread, ClassLoader& loader, Class& type);
/// The same, but null and the class that is `demanded` in place of the error.
Class* tryRecordInitiatingLoader(ClassLoader& loader, Class& type, const Class*& demanded);

/// The JDK's own loaders hand the packages of boot modules straight to the boot loader, so their Java code need not
/// run.
bool leavesToBootLoader(const ClassLoader& loader, std::string_view name);

/// Drops what the constraints say of dead loaders and classes. Before any dead unit is destroyed.
void forgetDeadConstraints();

}  // namespace siphon
