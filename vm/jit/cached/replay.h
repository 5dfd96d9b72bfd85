#pragma once

#include <string>
#include <vector>

#include "vm/base/number_stream.h"
#include "vm/jit/cached/record_format.h"
#include "vm/jit/queries.h"

namespace siphon::jit {

/// Asks the questions of a record again. It loads no class, runs no Java code and allocates nothing, so no object
/// moves. It may open the shared library of a routine.
class Replay {
 public:
  Replay(Thread& thread, Queries& queries, NumberReader& in) : thread_(thread), queries_(queries), in_(in) {}

  /// Whether the record is that of `compiled`, and all its answers hold now. If so, the reader is after its steps.
  bool holds(const Method& compiled);
  /// For the log, after a failure.
  std::string describeFailure() const;

  /// A class by its position, or after those a symbol.
  const void* referent(uint32_t number) const {
    return number < classes_.size() ? classes_[number] : symbols_[number - classes_.size()];
  }
  std::span<Method* const> parsedMethods() const { return parsed_; }

 private:
  struct Target {
    CallTarget::Kind kind;
    Class* interface;
    /// Null for a frameless one.
    Method* method;
    uint32_t framelessHash;
  };

  bool findClasses();
  bool holds(Step step);
  bool siteHolds();
  bool hasSeenReceivers();
  bool isValue(BasicType type, std::optional<Value> actual);
  bool isObject(Object* actual);
  bool isTarget(const Target& expected, const CallTarget& actual);

  Class& nextClass() { return *(subject_ = classes_[in_.number()]); }
  Class* nextClassOrNull();
  Method& nextMethod();
  Field& nextField();
  Object* nextObject() { return queries_.objectAt(in_.number()); }
  Target nextTarget();

  Thread& thread_;
  Queries& queries_;
  NumberReader& in_;
  std::vector<Class*> classes_;
  std::vector<const void*> symbols_;
  std::vector<Method*> parsed_;
  uint32_t objectCount_ = 0;

  // How far it has come.
  Step step_ = Step::kEnd;
  Class* subject_ = nullptr;
};

}  // namespace siphon::jit
