#include "vm/jit/cached/addresses.h"

#include <dlfcn.h>

#include <algorithm>
#include <string>

#include "vm/code/stubs.h"
#include "vm/jit/routines/routine.h"

namespace siphon::jit {
namespace {

const uint8_t* startOfLibraryWith(const void* function) {
  dl_find_object found{};
  return _dl_find_object(const_cast<void*>(function), &found) == 0 ? static_cast<uint8_t*>(found.dlfo_map_start)
                                                                   : nullptr;
}

const uint8_t* startOfVm() {
  static const uint8_t* const start = startOfLibraryWith(reinterpret_cast<const void*>(startOfVm));
  return start;
}

std::span<const void* const> allStubs() {
  return {reinterpret_cast<const void* const*>(&stubs), sizeof(stubs) / sizeof(void*)};
}

}  // namespace

bool writeFunction(NumberWriter& out, const void* function) {
  if (startOfLibraryWith(function) == startOfVm()) {
    out.number(static_cast<const uint8_t*>(function) - startOfVm());
    return true;
  }
  Dl_info symbol{};
  if (dladdr(function, &symbol) == 0 || symbol.dli_saddr != function) return false;
  std::string_view path = symbol.dli_fname;
  out.number(0);
  out.text(path.substr(path.rfind('/') + 1));
  out.text(symbol.dli_sname);
  return true;
}

const void* readFunction(NumberReader& in) {
  if (uint32_t offset = in.number()) return startOfVm() + offset;
  std::string library(in.text());
  return routines::findInLibrary<void>(library.c_str(), std::string(in.text()).c_str());
}

bool writeStub(NumberWriter& out, const void* stub) {
  size_t index = std::ranges::find(allStubs(), stub) - allStubs().begin();
  out.number(index);
  return index < allStubs().size();
}

const void* readStub(NumberReader& in) { return allStubs()[in.number()]; }

}  // namespace siphon::jit
