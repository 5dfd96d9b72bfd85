#include "vm/runtime/patched_finals.h"

#include <mutex>
#include <unordered_set>

#include "vm/code/code_registry.h"
#include "vm/runtime/deoptimization.h"

namespace siphon {
namespace {

constinit std::mutex mutex;
/// One that has been unloaded stays, and at worst keeps a later field at its address from being folded.
constinit std::atomic<std::unordered_set<const Field*>*> fields = nullptr;

}  // namespace

void noteMayBePatched(Thread& thread, const Field& field) {
  if (!field.isStatic() || !field.isFinal()) return;
  {
    const std::lock_guard lock(mutex);
    if (fields == nullptr) fields = new std::unordered_set<const Field*>;
    if (!fields.load()->insert(&field).second) return;
  }
  invalidateDependents(thread, CodeRegistry::rareKey(&field));
}

bool mayBePatched(const Field& field) {
  if (fields == nullptr) return false;
  const std::lock_guard lock(mutex);
  return fields.load()->contains(&field);
}

}  // namespace siphon
