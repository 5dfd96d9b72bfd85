#pragma once

#include <string>
#include <string_view>

#include "vm/base/file.h"
#include "vm/base/function_ref.h"

// Where the files of the image lie: in the home's lib/server or, once those are found to be for another build of the
// JDK, in the user's cache. Used while the VM starts, and by runs that write the image.
namespace siphon::image {

/// Of this build of the VM, and this one of the JDK.
uint64_t vmBuild();
uint64_t jdkBuild();
uint64_t buildIdentity();

std::string pathInHome(std::string_view name);

bool isStoredInUserCache();
void switchToUserCache();

/// A failure leaves its cause in `fault`.
File readStored(std::string_view name, std::string& fault);
/// Replaces the file in one step, since running VMs have the old one mapped. `write` returns false with errno set.
bool replaceStored(std::string_view name, FunctionRef<bool(const File&)> write, std::string& fault);

/// The file cannot be used. If it is one that the user's cache should hold, has the image written there in the
/// background.
void repairStored(std::string_view name);

}  // namespace siphon::image
