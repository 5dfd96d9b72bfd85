#pragma once

#include <utility>

#include "vm/object/class.h"
#include "vm/thread/thread.h"

// Makes links ahead of their first use, as an earlier run made them between classes of the same identities.
//
// The identities settle which member a name means. What they leave open is checked here: what the loader means by a
// name, access, and loader constraints. Each function does nothing that a program could notice: it loads, links and
// allocates nothing, and where linking would do that, or fail, it returns false and leaves the link to the interpreter.
namespace siphon {

/// Whether the class's name means that class to the loader.
bool adoptName(ClassLoader& loader, Class& type);
/// The entry `index` of the constant pool names `type`.
bool adoptClassConstant(Class& from, uint16_t index, Class& type);

/// What the constant of an instruction was resolved to. Each part is null where the instruction has none.
struct KnownLink {
  /// The class that the constant names, or in which it looks for its member.
  Class* named = nullptr;
  Field* field = nullptr;
  /// As in its CallTarget.
  Method* method = nullptr;
  Class* interface = nullptr;
};

bool accessesField(const Method& method, int bci);
/// Of a site that is linked: the constant of an ldc, the appendix of a call, or else null.
std::pair<BasicType, Value> valueOfSite(Method& method, int bci);
/// Of a site that is linked.
KnownLink knownLinkOf(Method& method, int bci);
/// Whether the site is linked afterwards. One that was linked already may differ from `link`.
bool adoptLink(Thread& thread, Method& method, int bci, const KnownLink& link);

}  // namespace siphon
