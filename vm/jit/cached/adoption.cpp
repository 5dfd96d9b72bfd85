#include "vm/jit/cached/adoption.h"

#include "vm/base/log.h"
#include "vm/jit/cached/addresses.h"
#include "vm/jit/cached/profile_hints.h"
#include "vm/jit/cached/refresh.h"
#include "vm/jit/cached/replay.h"
#include "vm/jit/installation.h"

namespace siphon::jit {
namespace {

/// False if a function's library is missing.
bool readRelocations(NumberReader& in, const Replay& replay, std::vector<Relocation>& relocations) {
  using Kind = Relocation::Kind;
  relocations.resize(in.number());
  for (Relocation& relocation : relocations) {
    relocation = {in.number<Kind>(), in.number(), nullptr};
    if (relocation.kind == Kind::kCardTable) continue;
    bool isStub = relocation.kind == Kind::kStubAddress || relocation.kind == Kind::kStubDisplacement;
    relocation.target = isStub                               ? readStub(in)
                        : relocation.kind == Kind::kFunction ? readFunction(in)
                                                             : replay.referent(in.number());
    if (relocation.target == nullptr) return false;
  }
  return true;
}

bool adopt(Thread& thread, Request request, Bytes record, cache::Layer layer) {
  HandleScope handles(thread);
  Queries queries(thread);
  NumberReader in(record.data());
  Replay replay(thread, queries, in);
  if (!replay.holds(*request.method)) {
    if (isLogging(LogTag::kCdsDetail)) {
      log(LogTag::kCdsDetail, "{} not used yet: {}", request.title(), replay.describeFailure());
    }
    return false;
  }

  request.osrLockCount = in.number<int>();
  uint32_t frameSize = in.number();
  uint32_t stackNeeded = in.number();
  std::vector<Relocation> inInstructions;
  std::vector<Relocation> inData;
  Bytes instructions = in.block();
  if (!readRelocations(in, replay, inInstructions)) return false;
  Bytes safepoints = in.block();
  Bytes data = in.block();
  readRelocations(in, replay, inData);
  ObjectSlots objects;
  in.repeat([&] { objects.slots.push_back({in.number(), in.number() - 1}); });
  MachineCode code{{instructions, inInstructions}, safepoints, {data, inData}, objects, frameSize, stackNeeded};
  std::string_view origin = layer == cache::Layer::kJdk ? "from the image" : "from the cache";
  if (install(queries, request, nextCompilationId(), code, origin) != Outcome::kInstalled) return false;

  for (Method* method : replay.parsedMethods()) mergeHints(in, *method);
  noteCachedHints(replay.parsedMethods(), layer);
  return true;
}

}  // namespace

cache::Layer layerWithCodeFor(const Method& method) {
  return method.holder->identity != 0 && !hasRefreshBegun() ? cache::layerOf(subjectOf(method)) : cache::Layer::kNone;
}

bool adoptCachedCode(Thread& thread, const Request& request) {
  return !hasRefreshBegun() &&
         cache::take(keyOf(*request.method, request.osrBci), cache::Reuse::kNever,
                     [&](Bytes record, cache::Layer layer) { return adopt(thread, request, record, layer); });
}

}  // namespace siphon::jit
