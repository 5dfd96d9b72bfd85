#pragma once

#include "vm/jit/ir/graph.h"

namespace siphon::jit {

/// The values that may be safe to use only behind a test which stays in a loop: an object that could be null, or of a
/// class without the field that is read.
///
/// A load does not name the test that it relies on, so this must find every invariant value that a test is about.
class TestedValues {
 public:
  explicit TestedValues(const Loop& loop) : loop_(loop) {}

  /// A Branch or Guard.
  void add(const Node* test);
  bool contains(const Node* value) const;

 private:
  void addTestOfClass(const Node* type, const Node* expected, int depth);
  void addTestOfObject(const Node* object, const Node* expected);

  const Loop& loop_;
  Vector<const Node*> values_;
  /// A test shows the class of objects that cannot be named.
  bool hasAllClasses_ = false;
};

}  // namespace siphon::jit
