#include "vm/jit/compilation.h"

#include <cstdio>
#include <cstring>

#include "vm/base/flags.h"
#include "vm/base/statistics.h"
#include "vm/code/code_registry.h"
#include "vm/jit/builder/builder.h"
#include "vm/jit/machine_code.h"
#include "vm/jit/passes/passes.h"
#include "vm/jit/queries.h"
#include "vm/jit/x64/lower.h"

namespace siphon::jit {
namespace {

struct Pass {
  std::string_view name;
  bool (*run)(Graph&);
  bool isOptional = true;
};

bool dropLoopEntries(Graph& graph) {
  for (Block* block : graph.blocks)
    std::erase_if(block->nodes, [](const Node* node) { return node->op == Op::kLoopEntry; });
  return removeDeadCode(graph);
}

// clang-format off
constexpr Pass kPipeline[] = {
    {"phis", removeRedundantPhis, false},
    {"simplify", simplify},
    {"dead-code", removeDeadCode},
    {"allocations", removeAllocations},
    {"loops", optimizeLoops},
    {"selects", convertBranches},
    {"vectors", vectorizeLoops},
    {"barriers", removeBarriers},
    {"addresses", foldAddresses},
    {"final", dropLoopEntries, false},
    {"layout", layOutBlocks, false},
    {"lower", lowerToX64, false},
};
// clang-format on

class Compilation {
 public:
  Compilation(Thread& thread, const Request& request, uint32_t id)
      : thread_(thread), request_(request), id_(id), handles_(thread), queries_(thread), graph_(queries_) {}

  Outcome run() {
    if (const char* obstacle = buildGraph(graph_, request_)) {
      report(fmt::format("declined: {}", obstacle));
      return Outcome::kDeclined;
    }
    inspect("build");
    for (const Pass& pass : kPipeline) {
      if (pass.isOptional && isDisabled(pass.name)) continue;
      pass.run(graph_);
      inspect(pass.name);
      queries_.poll();
    }
    Outcome outcome = Outcome::kNoRoom;
    thread_.leaveRunning(ThreadState::kBlocked);
    generateCode(graph_, request_, [&](const MachineCode& code) {
      thread_.resumeRunning();
      outcome = install(code);
    });
    return outcome;
  }

 private:
  std::string title() const {
    return request_.method->qualifiedName() + (request_.isOsr() ? fmt::format(" @ {}", request_.osrBci) : "");
  }

  void report(std::string_view what) const {
    if (!flags.PrintCompilation) return;
    fmt::print("{:7} {:5} {} {}\n", statistics.uptimeNanos() / kNanosPerMilli, id_, title(), what);
    std::fflush(stdout);
  }

  void inspect(std::string_view pass) {
    if (anyListed(flags.PrintIR, [=](std::string_view name) { return name == pass || name == "all"; })) {
      fmt::print("{} after {}:\n{}\n", title(), pass, printGraph(graph_));
      std::fflush(stdout);
    }
    if (!flags.VerifyIR) return;
    if (std::string fault = verifyGraph(graph_); !fault.empty()) {
      fatal("{} after {}: {}\n{}", title(), pass, fault, printGraph(graph_));
    }
  }

  Outcome install(const MachineCode& machine) {
    for (uint32_t holder : queries_.unitHolders()) machine.objects.slotOf(holder);
    Vector<ObjectSlots::Slot>& slots = machine.objects.slots;
    uint32_t size = machine.size;
    for (ObjectSlots::Slot& slot : slots) {
      if (slot.codeOffset == ObjectSlots::kAfterCode) slot.codeOffset = std::exchange(size, size + sizeof(Ref));
    }
    Vector<uintptr_t> dependencies = queries_.dependencyKeys();
    CompiledMethod* code = CompiledMethod::create({request_.method, request_.osrBci, request_.osrLockCount, id_,
                                                   machine.frameSize, machine.stackNeeded, size, &machine.safepoints,
                                                   static_cast<uint32_t>(slots.size()), dependencies});
    if (code == nullptr) return Outcome::kNoRoom;
    machine.copyTo(code->code());
    for (uint32_t i = 0; i < slots.size(); i++) {
      code->placeObjectSlot(i, slots[i].codeOffset);
      Ref object = Ref::to(queries_.objectAt(slots[i].object));
      std::memcpy(code->objectSlot(i), &object, sizeof(object));
    }
    if (!CodeRegistry::install(*code, [this] { return queries_.assumptionsHold(); })) return Outcome::kOutdated;
    if (flags.WritePerfMap) CodeCache::describe(code->code(), size, title());
    report(fmt::format("({} nodes, {} bytes)", graph_.nodeCount(), size));
    return Outcome::kInstalled;
  }

  Thread& thread_;
  const Request& request_;
  uint32_t id_;
  Arena arena_;
  HandleScope handles_;
  Queries queries_;
  Graph graph_;
};

}  // namespace

Outcome compile(Thread& thread, const Request& request, uint32_t id) { return Compilation(thread, request, id).run(); }

}  // namespace siphon::jit
