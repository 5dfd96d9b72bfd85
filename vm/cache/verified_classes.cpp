// The verifier's verdict depends on the class and on the classes that it loads, so a record is their names and
// identities.
// The hashes are not cryptographic, so a sandbox cannot rest on them: under a security manager all is checked.
#include "vm/cache/verified_classes.h"

#include "vm/base/number_stream.h"
#include "vm/cache/cache.h"
#include "vm/runtime/access.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/loader/verification_memory.h"

namespace siphon::cache {
namespace {

/// A program that generates classes without end must not fill the cache with them. One that has more gets the rest in
/// its next run.
constexpr int kMaxVerdictsOfRun = 30'000;

/// The verifier compares even a hidden class's name with those in its descriptors.
Key keyOf(const Class& type) { return {checksum(type.constants.className(type.thisClassIndex), type.identity), 0}; }

void addVerdict(Key key, NumberWriter& record, size_t classSize) {
  // About what each check takes, less the reading of a record. Timing the verifier would count the classes that it
  // loads.
  constexpr int64_t kNanosPerByte = 3;
  constexpr int64_t kNanosToRead = 1500;
  static constinit std::atomic<int64_t> count = 0;
  const int64_t nanos = kNanosPerByte * static_cast<int64_t>(classSize) - kNanosToRead;
  if (nanos > 0 && ++count <= kMaxVerdictsOfRun) add(key, std::move(record.bytes), nanos);
}

class CachedVerification final : public VerificationMemory {
 public:
  bool isWellFormed(uint64_t hash) override {
    return !hasSecurityManager() && take({hash, 0}, Reuse::kAgain, [=](Bytes content, Layer /*layer*/) {
      return NumberReader(content.data()).whole<uint64_t>() == hash;
    });
  }

  void noteWellFormed(uint64_t hash, size_t size) override {
    if (!isRecording()) return;
    NumberWriter out;
    out.whole(hash);
    addVerdict({hash, 0}, out, size);
  }

  Result<bool> hasPassed(Thread& thread, Class& type) override {
    // Boot classes are verified only on request.
    if (type.identity == 0 || type.loader()->isBoot() || hasSecurityManager()) return false;
    bool hasThrown = false;
    const bool isTaken = take(keyOf(type), Reuse::kAgain, [&](Bytes content, Layer /*layer*/) {
      NumberReader in(content.data());
      bool isSame = !hasThrown && in.whole<uint64_t>() == keyOf(type).subject;
      for (uint32_t left = isSame ? in.number() : 0; left > 0 && isSame; left--) {
        const Class* loaded = loadClass(thread, *type.loader(), in.text()).valueOrDefault();
        hasThrown = loaded == nullptr;
        isSame = !hasThrown && loaded->identity == in.whole<uint64_t>();
      }
      return isSame;
    });
    if (hasThrown) return Thrown{};
    return isTaken;
  }

  void notePassed(const Class& type, std::span<Class* const> loaded) override {
    if (!isRecording() || !isRecorded(type) || type.loader()->isBoot()) return;
    NumberWriter out;
    out.whole(keyOf(type).subject);
    out.number(loaded.size());
    for (const Class* other : loaded) {
      if (!isRecorded(*other)) return;
      out.text(other->name);
      out.whole(other->identity);
    }
    addVerdict(keyOf(type), out, type.bytes.size());
  }
};

constinit CachedVerification memory;

}  // namespace

void rememberVerification() { verificationMemory = &memory; }

}  // namespace siphon::cache
