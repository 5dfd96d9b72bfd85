#pragma once

#include <unordered_map>
#include <unordered_set>

#include "vm/base/number_stream.h"
#include "vm/jit/cached/record_format.h"
#include "vm/jit/machine_code.h"
#include "vm/jit/request.h"

namespace siphon::jit {

/// The bits of a primitive, or an object and its index in Queries.
struct Answer {
  uint64_t number;
  const Object* object;
};

/// Writes down what Queries answers in one compilation, and then the code, as a record for the cache.
class Recorder {
 public:
  explicit Recorder(const Method& compiled);

  void use(const Class& type) { numberOf(type); }
  void use(const Method& method);
  void use(Answer object);
  void parsed(Method& method);

  // One for each Step. An object is given by its index.
  void state(Step step, const Class& type);
  void name(const Class& context, const Class& type);
  void classConstant(const Class& from, uint16_t index, const Class& type);
  bool isNewSite(const Method& method, int bci) { return isNew(Step::kSite, &method, bci); }
  void site(Method& method, int bci, Answer value);
  void field(uint32_t object, const Field& field, Answer value);
  void element(uint32_t array, int64_t index, Answer value);
  void handleEntry(uint32_t handle, const Method& entry);
  void memberTarget(uint32_t memberName, const CallTarget& target);
  void available(bool (*probe)());
  void receivers(const Method& method, int bci, SeenClasses seen);
  void notOverridden(const Method& method);
  void callSiteTarget(uint32_t callSite, Answer target);

  /// Empty, and a line in the log, if the code cannot be cached.
  std::vector<uint8_t> finish(const Request& request, const MachineCode& code);

 private:
  /// Whether this is the first time for such a question.
  bool isNew(Step step, const void* subject, uint64_t detail = 0);
  uint32_t numberOf(const Class& type);
  uint32_t symbolOf(const Method& method);
  void write(Step step, std::initializer_list<uint64_t> numbers);
  void writeValue(Answer value);
  /// After use() of its method.
  void writeTarget(const CallTarget& target);
  void writeRelocatable(NumberWriter& out, const RelocatableBytes& source);
  bool writeReferent(NumberWriter& out, const Relocation& relocation);
  bool holdsAddress(Bytes bytes) const;

  /// Code of the core library in the JDK's layer. Each application uses that in its own way, so the code brings no
  /// receivers with it, and is used only where the interpreter has seen the same ones.
  const bool isForAll_;
  NumberWriter steps_;
  std::unordered_set<uint64_t> asked_;
  std::vector<uint64_t> identities_;
  std::unordered_map<const void*, uint32_t> classes_;
  std::unordered_map<const void*, uint32_t> symbols_;
  uint32_t symbolCount_ = 0;
  uint32_t objectCount_ = 0;
  std::vector<Method*> parsed_;

  /// Why the code cannot be cached, or null.
  const char* obstacle_ = nullptr;
};

}  // namespace siphon::jit
