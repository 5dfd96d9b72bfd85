#pragma once

#include <cstdint>
#include <vector>

#include "vm/base/checksum.h"
#include "vm/base/function_ref.h"
#include "vm/object/class.h"

// What earlier runs have left for this one: records of bytes under keys, which their makers check before use.
// There are two layers of one format: the JDK's, in the image, and this application's. See docs/cache.md.
//
// Nothing here reports a failure but to the log, polls, or touches the heap. Safe for any thread.
namespace siphon::cache {

/// Before the first class is loaded.
void open();

enum class Layer : uint8_t { kApplication, kJdk, kNone };

/// A subject has a hash, and its records are told apart by a number below kMaxNumber. Several may share a key.
struct Key {
  static constexpr uint64_t kMaxNumber = 0xFFFF;

  uint64_t subject;
  uint32_t number;

  uint64_t bits() const { return (subject & ~kMaxNumber) | number; }
};

/// The first layer that has some record of the subject.
Layer layerOf(uint64_t subject);

/// Whether a record that has been taken is offered again, and those that are older than it.
enum class Reuse : uint8_t { kNever, kAgain };

/// Offers the key's records, the newest first, until `take` returns true.
bool take(Key key, Reuse reuse, FunctionRef<bool(Bytes content, Layer)> take);

/// Whether add() keeps anything.
bool isRecording();
/// Whether a record may name the class. The JDK's layer is for its own classes alone.
bool isRecorded(const Class& type);
/// Keeps a record for later runs. It took `nanos` to make, which decides whether writing the file is worth its time.
void add(Key key, std::vector<uint8_t> content, int64_t nanos);

}  // namespace siphon::cache
