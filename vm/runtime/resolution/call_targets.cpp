// There is one CallTarget for each way to call a method, so that interface caches can use their addresses as keys.

#include "vm/runtime/resolution/call_targets.h"

#include "vm/runtime/resolution/constant_table.h"

namespace siphon {
namespace {

using Kind = CallTarget::Kind;

struct ListedTarget {
  CallTarget target;
  Compact<ListedTarget> next;
};

/// Methods that are used together are linked together, so consecutive hashes seldom collide.
uint32_t nextInterfaceHash() {
  static constinit std::atomic<uint32_t> next = 0;
  return next.fetch_add(sizeof(InterfaceCacheEntry), std::memory_order_relaxed);
}

bool isSameCall(const CallTarget& first, const CallTarget& second) {
  return first.kind == second.kind && first.method == second.method && first.interface == second.interface &&
         (first.kind == Kind::kInterface || first.index == second.index);
}

const CallTarget& intern(const CallTarget& wanted) {
  // A target must not outlive its interface, which in turn keeps the method alive.
  Class& owner = wanted.interface != nullptr ? *wanted.interface : *wanted.method->holder;
  std::atomic<uint32_t>& list =
      &owner == wanted.method->holder ? wanted.method->callTargets : ResolvedConstants::of(owner).word(0);
  ListedTarget* made = nullptr;
  uint32_t head = list.load(std::memory_order_acquire);
  do {
    const auto first = Compact<ListedTarget>::fromAddress(head);
    for (const ListedTarget* each = first; each != nullptr; each = each->next) {
      if (isSameCall(each->target, wanted)) return each->target;
    }
    if (made == nullptr) made = owner.unit->make<ListedTarget>();
    *made = {wanted, first};
    if (wanted.kind == Kind::kInterface) made->target.index = nextInterfaceHash();
  } while (!list.compare_exchange_strong(head, compactAddress(made)));
  return made->target;
}

Kind dispatchOf(const Method& method, InvokeKind kind) {
  if (method.isStatic()) return Kind::kStatic;
  if (kind == InvokeKind::kSpecial || method.isPrivate()) return Kind::kDirect;
  if (method.holder->isInterface()) return Kind::kInterface;
  const bool hasOneTarget =
      method.isFinal() || method.holder->isFinal() || method.vtableIndex == Method::kNoVtableIndex;
  return hasOneTarget ? Kind::kDirect : Kind::kVirtual;
}

CallTarget describeCall(Method& method, InvokeKind kind) {
  const Kind dispatch = dispatchOf(method, kind);
  return {.kind = dispatch,
          .resultSlots = static_cast<uint8_t>(classfile::slotCount(method.returnType)),
          .argumentSlots = method.argumentSlots,
          .index = dispatch == Kind::kVirtual ? method.vtableIndex : 0U,
          .method = &method,
          .interface = dispatch == Kind::kInterface ? method.holder.get() : nullptr,
          .appendix = nullptr};
}

}  // namespace

const CallTarget& callTargetFor(Method& method, InvokeKind kind) { return intern(describeCall(method, kind)); }

const CallTarget& callTargetThrough(Class& interface, Method& method, InvokeKind kind) {
  CallTarget target = describeCall(method, kind);
  target.interface = &interface;
  if (kind == InvokeKind::kSpecial) target.index = kCheckedForInvokespecial;
  return intern(target);
}

}  // namespace siphon
