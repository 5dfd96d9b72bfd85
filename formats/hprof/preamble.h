#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/hprof/records.h"

namespace siphon::hprof {

struct Field {
  Id name;
  Type type;
  /// Of a static field: where its value lies.
  const void* value = nullptr;
};

struct ClassDescription {
  Id id = 0;
  /// In internal form.
  std::string_view name;
  Id super = 0;
  Id loader = 0;
  Id signers = 0;
  Id protectionDomain = 0;
  /// Of the field values of an instance, inherited ones too.
  uint32_t instanceBytes = 0;
  std::vector<Field> statics;
  /// Declared ones. An instance has their values in this order, and then those of its superclass.
  std::vector<Field> fields;
};

struct Frame {
  static constexpr int32_t kNative = -3;

  std::string_view method;
  std::string_view descriptor;
  std::string_view sourceFile;
  uint32_t classSerial;
  /// -1 if unknown.
  int32_t line;
};

/// All of a dump that comes before the objects. Analysers want the records of one kind together, so it is gathered
/// in memory.
class Preamble {
 public:
  Preamble();

  /// `text` must stay valid while more is added.
  Id addText(std::string_view text);
  /// These two return a serial number.
  uint32_t addClass(const ClassDescription& type);
  uint32_t addThread(Id thread, std::span<const Frame> frames);

  /// For the roots that belong to no thread.
  void addRoot(HeapTag kind, Id object);
  /// For kFrameRoot and kLocalRoot. `depth` is -1 if the root is in no Java frame.
  void addRoot(HeapTag kind, Id object, uint32_t threadSerial, int32_t depth);

  /// The start of the file.
  std::string bytes(int64_t epochMillis) const;

 private:
  std::unordered_map<std::string_view, Id> textIds_;
  uint32_t classCount_ = 0;
  uint32_t threadCount_ = 0;
  Id frameCount_ = 0;
  std::string texts_, loads_, frames_, traces_;
  /// Items of a heap segment.
  std::string classes_, roots_;
};

}  // namespace siphon::hprof
