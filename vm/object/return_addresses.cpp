#include "vm/object/return_addresses.h"

#include <algorithm>

#include "formats/classfile/bytecode.h"

namespace siphon {
namespace {

using classfile::Instruction;
using classfile::Opcode;

/// By bci. Subroutines count as returning, and handlers as following all the instructions that they cover.
std::vector<std::vector<int>> findPredecessors(const Method& method) {
  std::vector<std::vector<int>> predecessors(method.codeLength + 1);
  for (const Instruction instruction : classfile::Instructions(method.code())) {
    const int bci = instruction.bci();
    instruction.forEachSuccessor([&](int next) { predecessors[next].push_back(bci); });
    for (int i = 0; i < method.handlerCount; i++) {
      const ExceptionHandler handler = method.handler(i);
      if (bci >= handler.startBci && bci < handler.endBci) predecessors[handler.handlerBci].push_back(bci);
    }
  }
  return predecessors;
}

}  // namespace

ReturnAddresses::ReturnAddresses(const Method& method) {
  std::vector<std::vector<int>> predecessors;
  for (const Instruction ret : classfile::Instructions(method.code())) {
    if (ret.opcode() != Opcode::kRet) continue;
    if (predecessors.empty()) predecessors = findPredecessors(method);
    auto local = std::ranges::find(locals_, ret.localIndex(), &Local::index);
    if (local == locals_.end()) local = locals_.insert(local, {ret.localIndex(), std::vector<bool>(method.codeLength)});
    for (std::vector<int> work{ret.bci()}; !work.empty();) {
      const Instruction instruction(method.code(), work.back());
      work.pop_back();
      const bool overwrites = instruction.has(classfile::kStoresLocal) && instruction.localIndex() == local->index;
      if (overwrites || local->isNeeded[instruction.bci()]) continue;
      local->isNeeded[instruction.bci()] = true;
      work.insert(work.end(), predecessors[instruction.bci()].begin(), predecessors[instruction.bci()].end());
    }
  }
}

bool ReturnAddresses::isNeeded(int bci, int local) const {
  const auto found = std::ranges::find(locals_, local, &Local::index);
  return found != locals_.end() && bci < std::ssize(found->isNeeded) && found->isNeeded[bci];
}

}  // namespace siphon
