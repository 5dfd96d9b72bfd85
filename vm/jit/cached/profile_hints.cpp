#include "vm/jit/cached/profile_hints.h"

#include <algorithm>

#include "vm/object/class.h"
#include "vm/object/profile.h"
#include "vm/runtime/loader/class_identity.h"

namespace siphon::jit {
namespace {

/// Each is followed by a position: of a word among the sites, or of an instruction.
enum class Hint : uint8_t {
  kEnd,
  kCount,  // count
  kClass,  // words of the list, identity (whole) or votes
  kTraps,  // bits
};

void write(NumberWriter& out, Hint hint, size_t position, uint64_t number) {
  out.number(static_cast<uint8_t>(hint));
  out.number(position);
  out.number(number);
}

/// As the interpreter does it. Votes are kept only for the class that had them, and a vote under way is left alone.
void addSeen(std::span<uint32_t> seen, uint32_t type) {
  auto place = std::ranges::find_if(seen, [=](uint32_t word) { return word == type || word == 0; });
  if (seen.back() != 0 && seen.back() <= SeenClasses::kMaxVotes) return;
  if (type <= SeenClasses::kMaxVotes) {
    seen.back() = seen.back() == 0 ? type : SeenClasses::kMany;
  } else if (place == seen.end()) {
    seen.back() = SeenClasses::kMany;
  } else {
    *place = type;
  }
}

}  // namespace

void writeHints(NumberWriter& out, Method& method, bool withClasses) {
  MethodProfile& profile = *method.profile;
  const uint32_t* words = &profile.site<uint32_t>(0);
  out.number(profile.calls);
  auto writeCount = [&](uint32_t& count) {
    if (count != 0) write(out, Hint::kCount, &count - words, count);
  };
  auto writeClasses = [&](std::span<uint32_t> seen) {
    for (uint32_t word : seen) {
      if (word == 0 || !withClasses) continue;
      write(out, Hint::kClass, seen.data() - words, seen.size());
      out.whole<uint64_t>(word <= SeenClasses::kMaxVotes ? word : Compact<Class>::fromAddress(word)->identity);
    }
  };
  forEachHint(method, writeCount, writeClasses);
  for (int bci = 0; profile.traps != nullptr && bci < method.codeLength; bci++) {
    if (profile.traps[bci] != 0) write(out, Hint::kTraps, bci, profile.traps[bci]);
  }
  out.number(static_cast<uint8_t>(Hint::kEnd));
}

void mergeHints(NumberReader& in, Method& method) {
  MethodProfile& profile = *method.profile;
  profile.calls = std::max(profile.calls, in.number());
  for (Hint hint = in.number<Hint>(); hint != Hint::kEnd; hint = in.number<Hint>()) {
    int position = in.number<int>();
    uint32_t number = in.number();
    uint32_t& word = profile.site<uint32_t>(position);
    if (hint == Hint::kCount) {
      word = std::max(word, number);
    } else if (hint == Hint::kTraps) {
      for (; number != 0; number &= number - 1)
        recordTrap(method, position, static_cast<TrapReason>(std::countr_zero(number)));
    } else if (auto identity = in.whole<uint64_t>(); identity <= SeenClasses::kMaxVotes) {
      addSeen({&word, number}, word != 0 ? static_cast<uint32_t>(identity) : SeenClasses::kMany);
    } else if (const Class* type = classWithIdentity(identity)) {
      addSeen({&word, number}, compactAddress(type));
    }
  }
}

void clearHints(Method& method) {
  MethodProfile& profile = *method.profile;
  profile.calls = 0;
  forEachHint(method, [](uint32_t& count) { count = 0; }, [](std::span<uint32_t> seen) { std::ranges::fill(seen, 0); });
  if (profile.traps != nullptr) std::fill_n(profile.traps.get(), method.codeLength, 0);
}

}  // namespace siphon::jit
