#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "vm/base/number_stream.h"
#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

// Heap objects of java.base's classes, kept from one run for the next, with their identity hashes.
//
// An archive holds all that its roots reach, but for *constants*: objects that a static final field holds, such as
// enum values. The next run makes those itself, and the archive's references are bound to them. Strings that were
// interned are interned again.
//
// In the file, an object's class is an index into a table of names, and a reference is one more than its object's
// offset in words. The last object is an array of *anchors*, the objects that the
// reader needs to find after collections may have moved them.
namespace siphon::image {

/// Nothing may collect while one exists.
class ObjectArchiveWriter {
 public:
  /// The static fields of the classes that `takesFromArchive` picks get their values from the archive, so those are no
  /// constants, whatever other fields have copies of them.
  explicit ObjectArchiveWriter(FunctionRef<bool(const Class&)> takesFromArchive);

  /// Roots are numbered in the order in which they are added.
  void addRoot(const Object* root);
  /// The index of an anchor for an object that has been added.
  uint32_t anchor(const Object* object);
  void write(NumberWriter& output);

  /// Why the objects cannot be archived; empty if they can.
  const std::string& failure() const { return failure_; }

 private:
  /// A root, and what it is the first to reach.
  struct Stage {
    uint32_t anchor = 0;
    uint32_t classesEnd = 0;
    /// For each constant, pairs of an anchor and an offset in its object.
    std::map<const Field*, std::vector<uint32_t>> constants;
  };

  uint32_t classIndex(const Class& type);
  uint32_t place(const Object* object);
  void translate(const Object* object, Stage& stage);
  void appendAnchors();
  Object* copyAt(uint32_t reference) { return reinterpret_cast<Object*>(&words_[reference - 1]); }

  std::unordered_map<const Object*, const Field*> constants_;
  std::vector<uint64_t> words_;
  std::unordered_map<const Object*, uint32_t> references_;
  std::vector<const Object*> untranslated_;
  std::vector<const Class*> classes_;
  std::vector<uint32_t> anchors_;
  std::unordered_map<const Object*, uint32_t> anchorIndices_;
  std::vector<uint32_t> internedStrings_;
  std::vector<Stage> stages_;
  std::string failure_;
};

/// For the thread that boots the VM. Points into the bytes that it was read from.
class ObjectArchive {
 public:
  ObjectArchive() = default;
  ObjectArchive(const ObjectArchive&) = delete;
  ~ObjectArchive();

  /// Loads the classes, and copies the objects into the heap; false if that has no room. No string is interned yet.
  Result<bool> load(Thread& thread, NumberReader& input);

  Object* anchor(uint32_t index) const { return anchors_->at(static_cast<int32_t>(index)); }
  Object* root(size_t index) const { return anchor(stages_[index].anchor); }
  /// Makes a root and those before it fit for use: binds their constants, and initialises their classes.
  /// The initialisers that it runs may call it again.
  Result<void> complete(Thread& thread, size_t root);

 private:
  struct Stage {
    uint32_t anchor;
    std::span<Class* const> classes;
    Bytes constants;
  };

  size_t repair(Object* object, Ref first) const;
  Result<void> bindConstants(Thread& thread, NumberReader input) const;

  std::vector<Class*> classes_;
  std::vector<Stage> stages_;
  size_t startedStages_ = 0;
  Handle<ObjectArray> anchors_;
};

}  // namespace siphon::image
