#include "vm/code/code_registry.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "vm/base/statistics.h"
#include "vm/code/stubs.h"

namespace siphon {
namespace {

using State = CompiledMethod::State;
using CodeByKey = std::unordered_multimap<uintptr_t, CompiledMethod*>;

struct Registry {
  /// Its holders never stop at a safepoint, so the collector needs no lock.
  std::mutex mutex;
  std::vector<CompiledMethod*> all;
  std::vector<CompiledMethod*> withYoungObjects;
  /// With these two, a young collection need not look at all code.
  std::vector<CompiledMethod*> retired;
  std::vector<CompiledMethod*> seenOnStack;
  CodeByKey dependents;
  CodeByKey osrCodeOfMethod;
};

Registry& registry() {
  static auto* instance = new Registry;  // Never destroyed: threads run on while the process exits.
  return *instance;
}

uintptr_t keyOf(const Method* method) { return reinterpret_cast<uintptr_t>(method); }

void erase(CodeByKey& table, uintptr_t key, const CompiledMethod* code) {
  for (auto [entry, end] = table.equal_range(key); entry != end;) {
    entry = entry->second == code ? table.erase(entry) : std::next(entry);
  }
}

bool retireLocked(CompiledMethod& code) {
  if (code.state != State::kActive) return false;
  code.state = State::kRetired;
  registry().retired.push_back(&code);
  if (code.osrBci != CompiledMethod::kNotOsr) {
    erase(registry().osrCodeOfMethod, keyOf(code.method), &code);
  } else {
    code.method->compiled = nullptr;
    code.method->entry = stubs.interpreterEntry;
  }
  return true;
}

void forgetStacks() {
  for (CompiledMethod* code : registry().seenOnStack) code->seenOnStack = false;
  registry().seenOnStack.clear();
}

void freeUnless(FunctionRef<bool(const CompiledMethod&)> isNeeded) {
  Registry& tables = registry();
  std::vector<CompiledMethod*> unneeded;
  for (CompiledMethod* code : tables.all) {
    if (!code->seenOnStack && !isNeeded(*code)) {
      retireLocked(*code);
      unneeded.push_back(code);
    }
  }
  auto isUnneeded = [](const CompiledMethod* code) { return !code->seenOnStack && code->state != State::kActive; };
  std::erase_if(tables.all, isUnneeded);
  std::erase_if(tables.withYoungObjects, isUnneeded);
  std::erase_if(tables.retired, isUnneeded);
  forgetStacks();
  for (CompiledMethod* code : unneeded) {
    for (uintptr_t key : code->dependencies()) erase(tables.dependents, key, code);
    CodeCache::free(code);
  }
}

}  // namespace

bool CodeRegistry::install(CompiledMethod& code, FunctionRef<bool()> stillValid) {
  Registry& tables = registry();
  std::lock_guard lock(tables.mutex);
  if (!stillValid()) {
    CodeCache::free(&code);
    return false;
  }
  tables.all.push_back(&code);
  if (code.objectCount() > 0) tables.withYoungObjects.push_back(&code);
  for (uintptr_t key : code.dependencies()) {
    if ((key & kRare) == 0) tables.dependents.emplace(key, &code);
  }
  if (code.osrBci != CompiledMethod::kNotOsr) {
    tables.osrCodeOfMethod.emplace(keyOf(code.method), &code);
  } else {
    if (code.method->compiled != nullptr) retireLocked(*code.method->compiled);
    code.method->compiled = &code;
    code.method->entry = code.code();
  }
  return true;
}

bool CodeRegistry::retire(CompiledMethod& code) {
  std::lock_guard lock(registry().mutex);
  return retireLocked(code);
}

void CodeRegistry::retireAll(const Method& method) {
  std::lock_guard lock(registry().mutex);
  if (method.compiled != nullptr) retireLocked(*method.compiled);
  const CodeByKey& loops = registry().osrCodeOfMethod;
  while (loops.contains(keyOf(&method))) retireLocked(*loops.find(keyOf(&method))->second);
}

CompiledMethod* CodeRegistry::findOsr(const Method& method, int bci) {
  std::lock_guard lock(registry().mutex);
  for (auto [entry, end] = registry().osrCodeOfMethod.equal_range(keyOf(&method)); entry != end; ++entry) {
    if (entry->second->osrBci == bci) return entry->second;
  }
  return nullptr;
}

bool CodeRegistry::invalidate(uintptr_t key) {
  std::lock_guard lock(registry().mutex);
  bool isAssumed = false;
  auto invalidateOne = [&](CompiledMethod& code) {
    if (retireLocked(code)) statistics.invalidations++;
    code.state = State::kInvalid;
    isAssumed = true;
  };
  // The entries stay until their code is freed: another thread that breaks the same assumption must wait as well.
  for (auto [entry, end] = registry().dependents.equal_range(key); entry != end; ++entry) invalidateOne(*entry->second);
  for (CompiledMethod* code : (key & kRare) != 0 ? std::span(registry().all) : std::span<CompiledMethod*>()) {
    if (std::ranges::count(code->dependencies(), key) != 0) invalidateOne(*code);
  }
  return isAssumed;
}

std::span<CompiledMethod* const> CodeRegistry::installed() { return registry().all; }

void CodeRegistry::visitYoungObjects(FunctionRef<bool(Ref*)> visit) {
  std::erase_if(registry().withYoungObjects, [&](const CompiledMethod* code) {
    bool anyYoung = false;
    for (uint32_t i = 0; i < code->objectCount(); i++) anyYoung |= visit(code->objectSlot(i));
    return !anyYoung;
  });
}

void CodeRegistry::freeDeadCode(FunctionRef<bool(const Object*)> isAlive) {
  freeUnless([&](const CompiledMethod& code) {
    for (uint32_t i = 0; i < code.objectCount(); i++) {
      if (!isAlive(code.objectSlot(i)->get())) return false;
    }
    return code.state == State::kActive;
  });
}

void CodeRegistry::noteOnStack(CompiledMethod& code) {
  if (!std::exchange(code.seenOnStack, true)) registry().seenOnStack.push_back(&code);
}

void CodeRegistry::freeRetiredCode() {
  if (std::ranges::all_of(registry().retired, &CompiledMethod::seenOnStack)) return forgetStacks();
  freeUnless([](const CompiledMethod& code) { return code.state == State::kActive; });
}

void CodeRegistry::visitAllObjects(RootVisitor visit) {
  Registry& tables = registry();
  tables.withYoungObjects.clear();
  for (CompiledMethod* code : tables.all) {
    for (uint32_t i = 0; i < code->objectCount(); i++) visit(code->objectSlot(i));
    if (code->objectCount() > 0) tables.withYoungObjects.push_back(code);
  }
}

}  // namespace siphon
