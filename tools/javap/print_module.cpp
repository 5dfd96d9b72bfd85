// The attributes of module-info (JVMS 4.7.25 to 4.7.27), and those that the JDK's tools add to it.
#include <fmt/core.h>

#include <utility>

#include "tools/javap/flags.h"
#include "tools/javap/java_text.h"
#include "tools/javap/printers.h"

namespace siphon::tools::javap {
namespace {

using namespace classfile;

/// The module itself, or one that it requires.
struct ModuleRef {
  uint16_t name;
  uint16_t flags;
  uint16_t version;

  static ModuleRef read(ByteReader& reader) { return {reader.u2(), reader.u2(), reader.u2()}; }
};

/// An exported or opened package.
struct Grant {
  uint16_t package = 0;
  uint16_t flags = 0;
  IndexTable targets;

  static Grant read(ByteReader& reader) { return {reader.u2(), reader.u2(), IndexTable::read(reader)}; }
};

struct Provision {
  uint16_t service = 0;
  IndexTable providers;

  static Provision read(ByteReader& reader) { return {reader.u2(), IndexTable::read(reader)}; }
};

struct Module {
  ModuleRef self;
  Table<ModuleRef> required;
  Table<Grant> exports;
  Table<Grant> opens;
  IndexTable uses;
  Table<Provision> provides;

  static Module read(ByteReader& reader) {
    return {ModuleRef::read(reader),    Table<ModuleRef>::read(reader), Table<Grant>::read(reader),
            Table<Grant>::read(reader), IndexTable::read(reader),       Table<Provision>::read(reader)};
  }
};

/// Ends a directive with a list such as "to a, b".
void printTargets(Listing& listing, const char* word, const IndexTable& targets, Tag tag) {
  const Page::Indent indent(listing.page);
  for (const uint16_t target : targets)
    listing.page.print(std::exchange(word, ","), '\n', listing.dottedName(target, tag));
  listing.page.line(';');
}

void printGrantDirectives(Listing& listing, const char* keyword, const Table<Grant>& grants) {
  for (const Grant& grant : grants) {
    listing.page.print(keyword, listing.dottedName(grant.package, Tag::kPackage));
    printTargets(listing, " to", grant.targets, Tag::kModule);
  }
}

void printFlagged(Listing& listing, uint16_t index, uint16_t flags, std::initializer_list<FlagName> names) {
  listing.page.print('#', index, fmt::format(",{:x}", flags), kComment, listing.value(index), flagTexts(flags, names));
}

void printModuleRef(Listing& listing, const ModuleRef& module, std::initializer_list<FlagName> names) {
  printFlagged(listing, module.name, module.flags, names);
  listing.page.print("\n#", module.version);
  if (module.version != 0) listing.page.print(kComment, listing.value(module.version));
  listing.page.line();
}

void printIndices(Listing& listing, const char* prefix, const IndexTable& indices) {
  const Page::Indent indent(listing.page);
  for (const uint16_t index : indices) listing.page.line('#', index, kComment, prefix, listing.value(index));
}

constexpr FlagName kMandated = {kAccMandated, " ACC_MANDATED"};
constexpr FlagName kSynthetic = {kAccSynthetic, " ACC_SYNTHETIC"};

void printGrants(Listing& listing, const char* keyword, const Table<Grant>& grants) {
  listing.page.line(grants.size(), kComment, keyword);
  const Page::Indent indent(listing.page);
  for (const Grant& grant : grants) {
    printFlagged(listing, grant.package, grant.flags, {kMandated, kSynthetic});
    if (!grant.targets.empty()) listing.page.print(" to ... ", grant.targets.size());
    listing.page.line();
    printIndices(listing, "... to ", grant.targets);
  }
}

}  // namespace

void printModuleName(Listing& listing, const Attribute& module) {
  const auto [name, flags, version] = module.as<ModuleRef>();
  listing.page.print((flags & kAccOpen) != 0 ? "open module " : "module ", listing.dottedName(name, Tag::kModule));
  if (version != 0) listing.page.print('@', listing.utf8(version));
}

void printModuleDirectives(Listing& listing, const Attribute& module) {
  const auto directives = module.as<Module>();
  for (const ModuleRef& required : directives.required) {
    listing.page.line("requires ",
                      flagTexts(required.flags, {{kAccStaticPhase, "static "}, {kAccTransitive, "transitive "}}),
                      listing.name(required.name, Tag::kModule), ';');
  }
  printGrantDirectives(listing, "exports ", directives.exports);
  printGrantDirectives(listing, "opens ", directives.opens);
  for (const uint16_t service : directives.uses) listing.page.line("uses ", listing.dottedName(service), ';');
  for (const auto& [service, providers] : directives.provides) {
    listing.page.print("provides  ", listing.dottedName(service));
    printTargets(listing, " with", providers, Tag::kClass);
  }
}

void printModule(Listing& listing, ByteReader& reader) {
  Page& page = listing.page;
  const Module module = Module::read(reader);
  printModuleRef(listing, module.self, {{kAccOpen, " ACC_OPEN"}, kMandated, kSynthetic});
  page.line(module.required.size(), kComment, "requires");
  for (const ModuleRef& required : module.required) {
    const Page::Indent indent(page);
    printModuleRef(
        listing, required,
        {{kAccTransitive, " ACC_TRANSITIVE"}, {kAccStaticPhase, " ACC_STATIC_PHASE"}, kSynthetic, kMandated});
  }
  printGrants(listing, "exports", module.exports);
  printGrants(listing, "opens", module.opens);
  page.line(module.uses.size(), kComment, "uses");
  printIndices(listing, "", module.uses);
  page.line(module.provides.size(), kComment, "provides");
  for (const auto& [service, providers] : module.provides) {
    const Page::Indent indent(page);
    page.line('#', service, kComment, listing.value(service), " with ... ", providers.size());
    printIndices(listing, "... with ", providers);
  }
}

void printModulePackages(Listing& listing, ByteReader& reader) {
  for (const uint16_t package : IndexTable::read(reader)) {
    listing.page.line('#', package, kComment, listing.dottedName(package, Tag::kPackage));
  }
}

void printModuleHashes(Listing& listing, ByteReader& reader) {
  Page& page = listing.page;
  const uint16_t algorithm = reader.u2();
  const int count = reader.u2();
  page.line("algorithm: #", algorithm, kComment, listing.utf8(algorithm));
  page.line(count, kComment, "hashes");
  for (int i = 0; i < count && !reader.failed(); i++) {
    const uint16_t module = reader.u2();
    const Bytes hash = reader.bytes(reader.u2());
    page.line('#', module, kComment, listing.name(module, Tag::kModule));
    page.line("hash_length: ", hash.size());
    page.line("hash: [", hexText(hash), ']');
  }
}

void printModuleResolution(Listing& listing, ByteReader& reader) {
  const uint16_t flags = reader.u2();
  listing.page.line(fmt::format("{:x}", flags), kComment,
                    flagTexts(flags, {{1, " DO_NOT_RESOLVE_BY_DEFAULT"},
                                      {2, " WARN_DEPRECATED"},
                                      {4, " WARN_DEPRECATED_FOR_REMOVAL"},
                                      {8, " WARN_INCUBATING"}}));
}

void printModuleTarget(Listing& listing, ByteReader& reader) {
  const uint16_t platform = reader.u2();
  listing.page.print("target_platform: #", platform);
  if (platform != 0) listing.page.print(kComment, listing.utf8(platform));
  listing.page.line();
}

}  // namespace siphon::tools::javap
