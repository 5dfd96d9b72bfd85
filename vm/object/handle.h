#pragma once

#include <type_traits>

#include "vm/object/object.h"

namespace siphon {

/// A reference that stays right when objects move: the address of a root slot, or null. A JNI `jobject` is the same.
template <typename T = Object>
class Handle {
 public:
  Handle() = default;
  explicit Handle(Ref* slot) : slot_(slot) {}
  template <typename Derived>
    requires std::is_base_of_v<T, Derived>
  Handle(Handle<Derived> other) : slot_(other.slot()) {}

  T* get() const { return slot_ != nullptr ? static_cast<T*>(slot_->get()) : nullptr; }
  T* operator->() const { return static_cast<T*>(slot_->get()); }
  bool isNull() const { return slot_ == nullptr || slot_->isNull(); }
  Ref* slot() const { return slot_; }
  template <typename Other>
  Handle<Other> as() const {
    return Handle<Other>(slot_);
  }

 private:
  Ref* slot_ = nullptr;
};

/// A thread's stack of root slots, for handles and JNI local references.
class HandleArea {
 public:
  struct Chunk;
  struct Position {
    Ref* top = nullptr;
    Ref* limit = nullptr;
  };

  HandleArea() = default;
  HandleArea(const HandleArea&) = delete;
  ~HandleArea();

  Ref* push(const Object* object) {
    if (position_.top == position_.limit) [[unlikely]]
      grow();
    *position_.top = Ref::to(object);
    return position_.top++;
  }
  /// For JNI local references: as push(), but takes a released slot if there is one. A loop that makes slots in this
  /// way and releases them runs in bounded space.
  Ref* pushLocal(const Object* object) { return released_ == nullptr ? push(object) : reuseOrPush(object); }
  /// Frees one slot early, whatever scopes have been opened since. Ignores a slot that is not in this area.
  void release(Ref* slot);
  bool contains(const Ref* slot) const;

  Position position() const { return position_; }
  void restore(Position position) {
    if (position.limit != position_.limit) [[unlikely]]
      shrinkTo(position);
    position_ = position;
  }
  void visitRoots(RootVisitor visit);

  // For generated code.
  static constexpr size_t topOffset() { return offsetof(HandleArea, position_.top); }
  static constexpr size_t limitOffset() { return offsetof(HandleArea, position_.limit); }

 private:
  struct Released;

  Ref* reuseOrPush(const Object* object);
  void grow();
  void shrinkTo(Position position);

  Position position_;
  Chunk* chunk_ = nullptr;
  /// Kept so that a scope at a chunk's edge does not allocate each time.
  Chunk* spare_ = nullptr;
  Released* released_ = nullptr;
};

/// Root slots with no scope: JNI global references and the VM's own. Safe for any running thread.
class GlobalHandles {
 public:
  static Ref* addStrong(const Object* object);
  /// The slot becomes null once its object is unreachable, even from finalizers.
  static Ref* addWeak(const Object* object);
  static void release(Ref* slot);
  static bool isStrong(const Ref* slot);
  static bool isWeak(const Ref* slot);

  static void visitStrong(RootVisitor visit);
  static void sweepWeak(WeakVisitor visit);
};

}  // namespace siphon
