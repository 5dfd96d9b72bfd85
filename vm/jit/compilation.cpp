#include "vm/jit/compilation.h"

#include <cstdio>
#include <memory>

#include "vm/base/flags.h"
#include "vm/base/print.h"
#include "vm/base/statistics.h"
#include "vm/jit/builder/builder.h"
#include "vm/jit/cached/recorder.h"
#include "vm/jit/cached/refresh.h"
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
    {"flattening", flattenLoops},
    {"threading", threadJumps},
    {"allocations", removeAllocations},
    {"locks", coarsenLocks},
    {"loops", optimizeLoops},
    {"long-counters", narrowCounters},
    {"rotation", rotateLoops},
    {"unswitching", unswitchLoops},
    {"selects", convertBranches},
    {"empty-loops", removeEmptyLoops},
    {"vectors", vectorizeLoops},
    {"unrolling", unrollLoops},
    {"locks", coarsenLocks},
    {"range-checks", mergeRangeChecks},
    {"byte-loads", mergeByteLoads},
    {"byte-stores", mergeByteStores},
    {"divisions", shareDivisions},
    {"dead-stores", removeDeadStores},
    {"fences", mergeFences},
    {"zeroing", skipZeroing},
    {"barriers", removeBarriers},
    {"addresses", foldAddresses},
    {"bits", combineBitOperations},
    {"products", splitProducts},
    {"final", dropLoopEntries, false},
    {"offsets", deferOffsets},
    {"sinking", sinkValues},
    {"chains", reorderChains},
    {"layout", layOutBlocks, false},
    {"lower", lowerToX64, false},
};
// clang-format on

class Compilation {
 public:
  Compilation(Thread& thread, const Request& request)
      : thread_(thread), request_(request), handles_(thread), queries_(thread, recorder_.get()), graph_(queries_) {
    graph_.guesses = request.guesses;
  }
  Compilation(const Compilation&) = delete;
  ~Compilation() { statistics.compileNanos += monotonicNanos() - startNanos_; }

  Outcome run() {
    if (id_ > flags.CompileLimit) return Outcome::kDeclined;
    if (const char* obstacle = buildGraph(graph_, request_)) return decline(request_, id_, obstacle);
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
      outcome = installAndRecord(code);
    });
    return outcome;
  }

 private:
  void inspect(std::string_view pass) {
    if (anyListed(flags.PrintIR, [=](std::string_view name) { return name == pass || name == "all"; })) {
      printTo(stdout, "{} after {}:\n{}\n", request_.title(), pass, printGraph(graph_));
      std::fflush(stdout);
    }
    if (!flags.VerifyIR) return;
    if (std::string fault = verifyGraph(graph_); !fault.empty()) {
      fatal("{} after {}: {}\n{}", request_.title(), pass, fault, printGraph(graph_));
    }
  }

  Outcome installAndRecord(const MachineCode& code) {
    std::vector<uint8_t> record = recorder_ ? recorder_->finish(request_, code) : std::vector<uint8_t>();
    Outcome outcome = install(queries_, request_, id_, code, fmt::format("{} nodes", graph_.nodeCount()));
    if (outcome != Outcome::kInstalled) return outcome;
    noteCompiled(*request_.method);
    if (!record.empty()) {
      cache::add(keyOf(*request_.method, request_.osrBci), std::move(record), monotonicNanos() - startNanos_);
    }
    return outcome;
  }

  Thread& thread_;
  const Request& request_;
  uint32_t id_ = nextCompilationId();
  int64_t startNanos_ = monotonicNanos();
  Arena arena_;
  HandleScope handles_;
  std::unique_ptr<Recorder> recorder_ = cache::isRecording() ? std::make_unique<Recorder>(*request_.method) : nullptr;
  Queries queries_;
  Graph graph_;
};

}  // namespace

Outcome compile(Thread& thread, const Request& request) { return Compilation(thread, request).run(); }

}  // namespace siphon::jit
