#include "vm/jit/installation.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstring>

#include "vm/base/flags.h"
#include "vm/base/last_compilation.h"
#include "vm/base/print.h"
#include "vm/base/statistics.h"
#include "vm/code/code_registry.h"

namespace siphon::jit {
namespace {

void report(LastCompilation& last, const Request& request, uint32_t id, FunctionRef<std::string()> what) {
  const Method& method = *request.method;
  last.set({fmt::format("{} {}", method.holder->name, method.name()), method.codeLength,
            request.isOsr() ? LastCompilation::Type::kOsr : LastCompilation::Type::kStandard});
  if (!flags.PrintCompilation) return;
  printTo(stdout, "{:7} {:5} {} {}\n", statistics.uptimeNanos() / kNanosPerMilli, id, request.title(), what());
  std::fflush(stdout);
}

void place(const RelocatableBytes& source, uint8_t* destination) {
  std::memcpy(destination, source.bytes.data(), source.bytes.size());
  for (const Relocation& relocation : source.relocations) relocation.applyTo(destination);
}

}  // namespace

uint32_t nextCompilationId() {
  static constinit std::atomic<uint32_t> last = 0;
  return ++last;
}

Outcome install(Queries& queries, const Request& request, uint32_t id, const MachineCode& machine,
                std::string_view origin) {
  for (uint32_t holder : queries.unitHolders()) machine.objects.slotOf(holder);
  std::vector<ObjectSlots::Slot>& slots = machine.objects.slots;
  uint32_t size = machine.instructions.bytes.size();
  for (ObjectSlots::Slot& slot : slots) {
    if (slot.codeOffset == ObjectSlots::kAfterCode) slot.codeOffset = std::exchange(size, size + sizeof(Ref));
  }
  std::vector<uintptr_t> dependencies = queries.dependencyKeys();
  CompiledMethod* code = CompiledMethod::create(
      {request.method, request.osrBci, request.osrLockCount, id, machine.frameSize, machine.stackNeeded, size,
       machine.safepoints, machine.safepointData.bytes.size(), static_cast<uint32_t>(slots.size()), dependencies});
  if (code == nullptr) return Outcome::kNoRoom;
  place(machine.instructions, code->code());
  place(machine.safepointData, code->safepointData());
  for (uint32_t i = 0; i < slots.size(); i++) {
    code->placeObjectSlot(i, slots[i].codeOffset);
    Ref object = Ref::to(queries.objectAt(slots[i].object));
    std::memcpy(code->objectSlot(i), &object, sizeof(object));
  }
  if (!CodeRegistry::install(*code, [&] { return queries.assumptionsHold(); })) return Outcome::kOutdated;
  if (flags.WritePerfMap) CodeCache::describe(code->code(), size, request.title());
  (request.isOsr() ? statistics.osrCompilations : statistics.compilations)++;
  report(lastCompiled, request, id, [&] { return fmt::format("({}, {} bytes)", origin, size); });
  return Outcome::kInstalled;
}

Outcome decline(const Request& request, uint32_t id, std::string_view obstacle) {
  statistics.declinedCompilations++;
  report(lastDeclined, request, id, [&] { return fmt::format("declined: {}", obstacle); });
  return Outcome::kDeclined;
}

}  // namespace siphon::jit
