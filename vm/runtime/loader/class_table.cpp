// What each loader means by a name: the classes in its dictionary, and the constraints on those still to come.
// One lock covers changes to both, so that no class is recorded against a constraint. No holder polls or blocks.
#include "vm/runtime/loader/class_table.h"

#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_names.h"
#include "vm/runtime/loader/loader_constraints.h"
#include "vm/runtime/modules/modules.h"

namespace siphon {
namespace {

/// Loaders that must agree on one name.
struct Constraint {
  /// Null until one of them has loaded it.
  Class* type = nullptr;
  std::vector<ClassLoader*> loaders;
};

using ConstraintsOfName = std::unordered_map<ClassLoader*, std::shared_ptr<Constraint>>;
using Constraints = std::map<std::string, ConstraintsOfName, std::less<>>;

constinit std::mutex tableMutex;

Constraints& constraints() {
  static auto* table = new Constraints();
  return *table;
}

/// Only the JDK's own loaders may define such a class, so all loaders agree on it.
bool isReservedName(std::string_view name) { return name.starts_with("java/"); }

/// Removes the text up to the next class on which loaders could disagree, and returns its name, or else nothing.
std::string_view takeConstrainedName(std::string_view& descriptor) {
  while (true) {
    const size_t start = descriptor.find('L');
    if (start == std::string_view::npos) return {};
    const size_t end = descriptor.find(';', start);
    const std::string_view name = descriptor.substr(start + 1, end - start - 1);
    descriptor.remove_prefix(end + 1);
    if (!isReservedName(name)) return name;
  }
}

std::shared_ptr<Constraint> constraintOf(ConstraintsOfName& all, ClassLoader& loader, std::string_view name) {
  std::shared_ptr<Constraint>& constraint = all[&loader];
  if (constraint == nullptr) {
    constraint = std::make_shared<Constraint>(Constraint{loader.dictionary.find(name), {&loader}});
  }
  return constraint;
}

bool impose(std::string_view name, ClassLoader& first, ClassLoader& second) {
  const Class* ofFirst = first.dictionary.find(name);
  const Class* ofSecond = second.dictionary.find(name);
  if (ofFirst != nullptr && ofSecond != nullptr) return ofFirst == ofSecond;

  const std::lock_guard lock(tableMutex);
  ConstraintsOfName& all = constraints()[std::string(name)];
  std::shared_ptr<Constraint> kept = constraintOf(all, first, name);
  std::shared_ptr<Constraint> merged = constraintOf(all, second, name);
  if (kept == merged) return true;
  if (kept->type != nullptr && merged->type != nullptr && kept->type != merged->type) return false;
  if (kept->loaders.size() < merged->loaders.size()) std::swap(kept, merged);
  if (kept->type == nullptr) kept->type = merged->type;
  for (ClassLoader* loader : merged->loaders) {
    kept->loaders.push_back(loader);
    all[loader] = kept;
  }
  return true;
}

Constraint* findConstraint(ClassLoader& loader, std::string_view name) {
  const auto all = constraints().find(name);
  if (all == constraints().end()) return nullptr;
  const auto found = all->second.find(&loader);
  return found != all->second.end() ? found->second.get() : nullptr;
}

Thrown throwViolation(Thread& thread, const ClassLoader& loader, const Class& wanted, const Class& demanded) {
  return throwNew(thread, KnownClass::kLinkageError,
                  "loader constraint violation: loader {} wants to load {} {}. A different {} with the same name was "
                  "previously loaded by {}. ({})",
                  loader.nameAndId(), kindName(wanted), wanted.externalName(), kindName(demanded),
                  demanded.loader()->nameAndId(), describeModuleOf(demanded, true));
}

}  // namespace

bool needsLoaderConstraints(std::string_view descriptor) { return !takeConstrainedName(descriptor).empty(); }

bool agreeAlready(std::string_view descriptor, ClassLoader& first, ClassLoader& second) {
  if (&first == &second) return true;
  for (std::string_view name; !(name = takeConstrainedName(descriptor)).empty();) {
    const Class* type = first.dictionary.find(name);
    if (type == nullptr || type != second.dictionary.find(name)) return false;
  }
  return true;
}

std::string_view imposeLoaderConstraints(std::string_view descriptor, ClassLoader& first, ClassLoader& second) {
  if (&first == &second) return {};
  for (std::string_view rest = descriptor;;) {
    const std::string_view name = takeConstrainedName(rest);
    if (name.empty()) return {};
    if (impose(name, first, second)) continue;
    std::string_view before(descriptor.data(), name.data() - 1);
    if (!before.ends_with('[')) return name;
    while (before.ends_with('[')) before.remove_suffix(1);
    return {before.end(), rest.begin()};
  }
}

Class* tryRecordInitiatingLoader(ClassLoader& loader, Class& type, const Class*& demanded) {
  const std::lock_guard lock(tableMutex);
  if (Class* recorded = loader.dictionary.find(type.name)) return recorded;
  if (Constraint* constraint = findConstraint(loader, type.name)) {
    demanded = constraint->type;
    if (demanded != nullptr && demanded != &type) return nullptr;
    constraint->type = &type;
  }
  loader.unit().keepAlive(*type.unit);
  loader.dictionary.add(type, loader.unit());
  return &type;
}

Result<Class*> recordInitiatingLoader(Thread& thread, ClassLoader& loader, Class& type) {
  const Class* demanded = nullptr;
  if (Class* recorded = tryRecordInitiatingLoader(loader, type, demanded)) return recorded;
  return throwViolation(thread, loader, type, *demanded);
}

void forgetDeadConstraints() {
  const auto isDead = [](const ClassLoader* loader) { return loader->unit().isDead(); };
  for (auto named = constraints().begin(); named != constraints().end();) {
    ConstraintsOfName& all = named->second;
    for (auto& [loader, constraint] : all) {
      // Each constraint is tidied once, when its first loader comes up.
      if (constraint->loaders.empty() || constraint->loaders.front() != loader) continue;
      if (constraint->type != nullptr && constraint->type->unit->isDead()) constraint->type = nullptr;
      std::erase_if(constraint->loaders, isDead);
    }
    std::erase_if(all, [&](const auto& entry) { return isDead(entry.first); });
    named = all.empty() ? constraints().erase(named) : std::next(named);
  }
}

}  // namespace siphon
