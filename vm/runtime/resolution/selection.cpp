// Which method a call runs on a given receiver (JVMS 5.4.6), and each class's cache of the answers.

#include "vm/runtime/resolution/selection.h"

#include <algorithm>
#include <mutex>

#include "formats/classfile/bytecode.h"
#include "vm/object/profile.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_names.h"
#include "vm/runtime/loader/link_state.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/resolution/call_targets.h"
#include "vm/thread/stack_walker.h"

namespace siphon {
namespace {

using Kind = CallTarget::Kind;

/// A view of a class's table; see InterfaceCacheEntry.
class InterfaceCache {
 public:
  explicit InterfaceCache(const Class& type)
      : mask_(__atomic_load_n(&type.interfaceCacheMask, __ATOMIC_ACQUIRE) / sizeof(InterfaceCacheEntry)),
        entries_(type.interfaceCache) {}

  /// The probes are counted, because a mask that has just been outgrown may cover only full slots.
  Method* find(const CallTarget& target) const {
    for (uint32_t probe = 0; probe <= mask_; probe++) {
      const InterfaceCacheEntry entry = slot(target, probe).load(std::memory_order_acquire);
      if (entry.key == &target || entry.key == nullptr) return entry.method;
    }
    return nullptr;
  }

  static void add(Class& type, const CallTarget& target, Method& method) {
    static constinit std::mutex mutex;
    const std::lock_guard lock(mutex);
    InterfaceCache cache(type);
    if (cache.find(target) != nullptr) return;
    // The table of one slot with which a class starts is shared, and counts as too full.
    if (2 * (cache.size() + 1) > cache.capacity()) cache = cache.growInto(type);
    cache.insert({&target, &method});
  }

 private:
  static constexpr size_t kFirstCapacity = 4;

  InterfaceCache(std::span<InterfaceCacheEntry> entries) : mask_(entries.size() - 1), entries_(entries.data()) {}

  size_t capacity() const { return mask_ + 1; }
  size_t size() const {
    return std::count_if(entries_, entries_ + capacity(), [](const auto& entry) { return entry.key != nullptr; });
  }
  std::atomic_ref<InterfaceCacheEntry> slot(const CallTarget& target, uint32_t probe) const {
    return std::atomic_ref(entries_[(target.index / sizeof(InterfaceCacheEntry) + probe) & mask_]);
  }
  void insert(InterfaceCacheEntry entry) {
    uint32_t probe = 0;
    while (slot(*entry.key, probe).load(std::memory_order_relaxed).key != nullptr) probe++;
    slot(*entry.key, probe).store(entry, std::memory_order_release);
  }
  /// The old table stays where it is for those that are reading it.
  InterfaceCache growInto(Class& type) const {
    InterfaceCache larger(type.unit->makeArray<InterfaceCacheEntry>(std::max(kFirstCapacity, 2 * capacity())));
    for (const InterfaceCacheEntry& entry : std::span(entries_, capacity())) {
      if (entry.key != nullptr) larger.insert(entry);
    }
    std::atomic_ref(type.interfaceCache).store(larger.entries_, std::memory_order_release);
    __atomic_store_n(&type.interfaceCacheMask, larger.mask_ * sizeof(InterfaceCacheEntry), __ATOMIC_RELEASE);
    return larger;
  }

  size_t mask_;
  InterfaceCacheEntry* entries_;
};

/// The method that the receiver's class or a superclass has in place of an interface method.
Method* lookUpOverride(const Method& resolved, const Class& receiver) {
  return lookUpInClasses(receiver, resolved.name(), resolved.descriptor(),
                         classfile::kAccStatic | classfile::kAccPrivate);
}

Method* selectForInterface(const Method& resolved, const Class& receiver) {
  if (Method* method = lookUpOverride(resolved, receiver)) return method->isPublic() ? method : nullptr;
  return InterfaceMethods(receiver, resolved.name(), resolved.descriptor()).onlyDefault();
}

Thrown throwAbstractMethod(Thread& thread, const Method& resolved, const Method* selected, const Class& receiver) {
  const std::string_view descriptor = resolved.descriptor();
  std::string message = fmt::format(
      "Receiver class {} does not define or inherit an implementation of the resolved method '{}{} {}({})' of {} {}.",
      receiver.externalName(), resolved.isAbstract() ? "abstract " : "",
      classfile::externalTypeName(classfile::MethodDescriptor(descriptor).result().text), resolved.name(),
      classfile::externalParameters(descriptor), kindName(*resolved.holder), resolved.holder->externalName());
  if (selected != nullptr && selected != &resolved) {
    message += fmt::format(" Selected method is 'abstract {}'.", selected->externalName());
  }
  return throwWithMessage(thread, KnownClass::kAbstractMethodError, message);
}

/// What the innermost frame's invoke instruction has been linked to, if it is at one.
const Method* methodBeingCalled(Thread& thread) {
  const CallTarget* target = nullptr;
  forEachJavaFrame(thread, [&](const JavaFrame& frame) {
    const Method& caller = *frame.method;
    if (caller.profile != nullptr && caller.kind == MethodKind::kBytecode &&
        classfile::Instruction(caller.code(), frame.bci).has(classfile::kInvoke)) {
      target = caller.profile->site<CallSite>(frame.bci).target;
    }
    return false;
  });
  return target != nullptr ? target->method : nullptr;
}

Thrown throwMissingInterface(Thread& thread, const CallTarget& target, const Class& receiver) {
  if (target.kind == Kind::kDirect && target.index == kCheckedForInvokespecial) {
    return throwNew(thread, KnownClass::kIllegalAccessError,
                    "Receiver class {} must be the current class or a subtype of interface {}", receiver.externalName(),
                    target.interface->externalName());
  }
  return throwNew(thread, KnownClass::kIncompatibleClassChangeError,
                  "Class {} does not implement the requested interface {}", receiver.externalName(),
                  target.interface->externalName());
}

Thrown throwInterfaceSelectionError(Thread& thread, const CallTarget& target, const Class& receiver) {
  const Method& resolved = *target.method;
  const std::string_view name = resolved.name();
  const std::string_view descriptor = resolved.descriptor();
  if (const Method* selected = lookUpOverride(resolved, receiver)) {
    if (selected->isPublic()) return throwAbstractMethod(thread, resolved, selected, receiver);
    return throwNew(thread, KnownClass::kIllegalAccessError, "'{}'",
                    classfile::externalMethodName(receiver.name, name, descriptor));
  }
  // HotSpot tells the cases apart only for invokevirtual. An AbstractMethodError is also the error that conflicts ask
  // for.
  if (target.interface->isInterface() || !receiver.linkState->hasDefaultMethods) {
    return throwAbstractMethod(thread, resolved, nullptr, receiver);
  }
  const InterfaceMethods inherited(receiver, name, descriptor);
  if (inherited.haveConflict()) return throwConflictingDefaults(thread, inherited);
  return throwNew(thread, KnownClass::kAbstractMethodError, "Method {}.{}{} is abstract", receiver.name, name,
                  descriptor);
}

Thrown throwSelectionError(Thread& thread, const CallTarget& target, const Class& receiver) {
  if (target.interface != nullptr && !receiver.isSubtypeOf(*target.interface)) {
    return throwMissingInterface(thread, target, receiver);
  }
  if (target.kind == Kind::kInterface) return throwInterfaceSelectionError(thread, target, receiver);
  const Method* selected = target.kind == Kind::kVirtual ? receiver.vtable()[target.index] : target.method;
  return throwAbstractMethod(thread, *target.method, selected, receiver);
}

}  // namespace

Thrown throwConflictingDefaults(Thread& thread, const InterfaceMethods& methods) {
  std::string message = "Conflicting default methods:";
  for (const Method* method : methods.all()) message += fmt::format(" {}.{}", method->holder->name, method->name());
  return throwWithMessage(thread, KnownClass::kIncompatibleClassChangeError, message);
}

Thrown throwAbstractCall(Thread& thread, const Method& selected, const Class& receiver) {
  const Method* resolved = methodBeingCalled(thread);
  const bool wasDirectCall = resolved != nullptr && resolved->hash == selected.hash;
  return throwAbstractMethod(thread, wasDirectCall ? *resolved : selected, &selected, receiver);
}

Method* selectMethodOrNull(const CallTarget& target, const Class& receiver) {
  if (target.interface != nullptr && !receiver.isSubtypeOf(*target.interface)) return nullptr;
  Method* method = target.method;
  if (target.kind == Kind::kVirtual) {
    method = target.index < receiver.vtableLength ? receiver.vtable()[target.index].get() : nullptr;
  } else if (target.kind == Kind::kInterface) {
    if (Method* cached = InterfaceCache(receiver).find(target)) return cached;
    method = selectForInterface(*target.method, receiver);
  }
  return method != nullptr && !method->isAbstract() ? method : nullptr;
}

Result<Method*> selectMethod(Thread& thread, const CallTarget& target, Class& receiver) {
  const bool isCached = target.kind == Kind::kInterface;
  if (Method* cached = isCached ? InterfaceCache(receiver).find(target) : nullptr) return cached;
  Method* method = selectMethodOrNull(target, receiver);
  if (method == nullptr) return throwSelectionError(thread, target, receiver);
  if (isCached) InterfaceCache::add(receiver, target, *method);
  return method;
}

}  // namespace siphon
