#include <algorithm>

#include "vm/jit/passes/passes.h"

// An object that is stored anywhere counts as escaping. Once its container is gone that store is too, so the pass is
// repeated to reach nested objects. One may refer to itself, as a Writer does for its lock.
namespace siphon::jit {
namespace {

constexpr int64_t kMaxArrayLength = 32;

bool isCandidate(const Node* node) {
  if (node->op == Op::kBox) return true;
  if (!node->isAllocation() || !node->input(0)->isConstant()) return false;
  if (node->op == Op::kNewInstance) return node->input(0)->asClass().objectKind == ObjectKind::kInstance;
  return node->input(1)->range.isWithin({0, kMaxArrayLength}) && node->input(1)->isConstant();
}

/// splitMergedObjects() makes these.
bool notesOriginal(const Node* node) { return node->op == Op::kStoreField && node->subject == nullptr; }

/// The part of the allocation that a load or store of it reaches, if that is certain.
std::optional<Shape::Slot> slotOf(const Node* access, const Node* allocation) {
  const Class& type = allocation->input(0)->asClass();
  if (access->op == Op::kLoadField || access->op == Op::kStoreField) {
    if (!notesOriginal(access) && !type.isSubtypeOf(*access->subjectAs<Field>().holder)) return std::nullopt;
    return Shape::Slot{static_cast<uint32_t>(access->immediate), access->access};
  }
  if (!access->isElementAccess() || allocation->op != Op::kNewArray) {
    return std::nullopt;
  }
  const Node* index = access->input(1);
  if (!index->isConstant() || index->immediate < 0 || index->immediate >= allocation->input(1)->immediate ||
      aliasOfElements(type.elementType) != aliasOfElements(access->access)) {
    return std::nullopt;
  }
  return Shape::Slot{static_cast<uint32_t>(Array::kDataOffset + (index->immediate << type.elementShift)),
                     access->access};
}

class ScalarReplacement {
 public:
  explicit ScalarReplacement(Graph& graph) : graph_(graph), objectOfNode_(graph.nodeCount()) {}

  bool run() {
    findObjects();
    if (objects_.empty()) return false;
    replaceLoadsOfSelf();
    valuesAtEnd_.resize(graph_.blockCount());
    for (Block* block : graph_.blocks) rewrite(block);
    for (const LoopPhi& pending : loopPhis_) {
      const auto& predecessors = pending.phi->block->predecessors;
      for (size_t i = 1; i < predecessors.size(); i++)
        pending.phi->appendInput(valuesAtEnd_[predecessors[i]->id][pending.index]);
    }
    for (Replaced* object : objects_) {
      Node* node = object->node;
      *node = Node{.op = Op::kVirtualObject, .type = Type::kRef, .id = node->id, .subject = &object->shape};
    }
    graph_.applyReplacements();
    return true;
  }

 private:
  struct Replaced {
    Node* node;
    Shape shape;
    /// Of its first slot among those of all objects.
    size_t firstIndex = 0;
    Vector<Node*> stores = {};
    /// The only store to a field, in the allocation's block, if that stores the object itself; and the loads after it.
    const Node* storeOfSelf = nullptr;
    Vector<Node*> loadsOfSelf = {};
    bool escapes = false;

    size_t indexOf(const Node* access) {
      Shape::Slot slot = slotOf(access, node).value_or(Shape::Slot{});
      auto found = std::find_if(shape.slots.begin(), shape.slots.end(),
                                [=](Shape::Slot other) { return other.offset == slot.offset; });
      size_t index = found - shape.slots.begin();
      if (found == shape.slots.end()) shape.slots.push_back(slot);
      return firstIndex + index;
    }
  };

  struct LoopPhi {
    Node* phi;
    size_t index;
  };

  Replaced* objectOf(const Node* node) const {
    Replaced* object = node->id < objectOfNode_.size() ? objectOfNode_[node->id] : nullptr;
    return object != nullptr && !object->escapes ? object : nullptr;
  }

  void findObjects() {
    for (Block* block : graph_.blocks) {
      for (Node* node : block->nodes) {
        for (size_t i = 0; i < node->inputs.size(); i++) noteUse(node, i);
        if (!isCandidate(node)) continue;
        auto length = static_cast<int32_t>(node->op == Op::kNewArray ? node->input(1)->immediate : 0);
        Shape shape{&node->input(0)->asClass(), length, {}};
        if (node->op == Op::kBox) {
          shape.slots.push_back({node->subjectAs<Field>().offset, node->subjectAs<Field>().type});
          shape.boxCache = node->input(2);
        }
        objects_.push_back(objectOfNode_[node->id] = make<Replaced>(node, shape));
      }
    }
    for (Block* block : graph_.blocks) {
      for (Node* phi : block->phis) {
        for (const Node* input : phi->inputs) {
          if (Replaced* object = objectOf(input)) object->escapes = true;
        }
      }
    }
    std::erase_if(objects_, [](const Replaced* object) { return object->escapes; });
    for (Replaced* object : objects_) {
      object->firstIndex = slotCount_;
      slotCount_ += object->shape.slots.size();
    }
  }

  void noteUse(Node* user, size_t index) {
    Replaced* object = objectOf(user->input(index));
    if (object == nullptr) return;
    // A box may be shared, so it has an identity that only the real one can show.
    bool isOwn = object->node->op != Op::kBox;
    if (isOwn && (user->op == Op::kLock || user->op == Op::kUnlock)) return;
    if (isOwn && user->has(kTests) && index < 2 && user->cond <= Cond::kNotEqual) return;
    if (index == 0 && slotOf(user, object->node) && (isOwn || user->has(kReads) || notesOriginal(user))) {
      noteAccess(*object, user);
    } else if (user != object->storeOfSelf) {
      object->escapes = true;
    }
  }

  void noteAccess(Replaced& object, Node* access) {
    auto isOfSameSlot = [&, slot = object.indexOf(access)](const Node* store) { return object.indexOf(store) == slot; };
    const bool reachesSelf = object.storeOfSelf != nullptr && isOfSameSlot(object.storeOfSelf);
    if (access->has(kWrites)) {
      object.escapes |= reachesSelf;
      if (object.storeOfSelf == nullptr && access->op == Op::kStoreField && !notesOriginal(access) &&
          access->input(1) == object.node && access->block == object.node->block &&
          std::ranges::none_of(object.stores, isOfSameSlot))
        object.storeOfSelf = access;
      object.stores.push_back(access);
    } else if (reachesSelf) {
      objectOfNode_[object.loadsOfSelf.emplace_back(access)->id] = &object;
    }
  }

  void replaceLoadsOfSelf() {
    bool changed = false;
    for (const Replaced* object : objects_) {
      for (Node* load : object->loadsOfSelf) load->replacement = object->node;
      changed |= !object->loadsOfSelf.empty();
    }
    if (changed) graph_.applyReplacements();
  }

  void mergeValues(Block* block, Vector<Node*>& values) {
    Vector<Node*> incoming(block->predecessors.size());
    for (Replaced* object : objects_) {
      if (object->node->block == block || !object->node->block->dominates(block)) continue;
      for (Node* store : object->stores) {
        size_t index = object->indexOf(store);
        Node*& value = values[index];
        if (value->op == Op::kPhi && value->block == block) continue;
        if (block->isLoopHeader) {
          if (!block->loop->defines(store)) continue;
          value = graph_.newPhi(block, value->type, std::span(&value, 1));
          loopPhis_.push_back({value, index});
          continue;
        }
        for (size_t i = 0; i < incoming.size(); i++) incoming[i] = valuesAtEnd_[block->predecessors[i]->id][index];
        if (std::count(incoming.begin(), incoming.end(), value) != std::ssize(incoming)) {
          value = graph_.newPhi(block, value->type, incoming);
        }
      }
    }
  }

  void rewrite(Block* block) {
    Vector<Node*>& values = valuesAtEnd_[block->id];
    values = block->predecessors.empty() ? Vector<Node*>(slotCount_) : valuesAtEnd_[block->predecessors[0]->id];
    if (block->predecessors.size() > 1) mergeValues(block, values);
    std::erase_if(block->nodes, [&](Node* node) {
      if (absorb(node, values)) return true;
      describeObjects(node, values);
      return false;
    });
  }

  /// Returns whether the node has no job left.
  bool absorb(Node* node, Vector<Node*>& values) {
    if (Replaced* object = objectOf(node)) {
      size_t index = object->firstIndex;
      for (Shape::Slot slot : object->shape.slots) {
        bool isBoxed = node->op == Op::kBox && slot.type != BasicType::kReference;
        values[index++] = isBoxed ? node->input(1) : graph_.constant(typeOf(slot.type), 0);
      }
      return true;
    }
    if (node->has(kTests) && (objectOf(node->input(0)) != nullptr || objectOf(node->input(1)) != nullptr)) {
      node->setCondition(
          {node->cond, graph_.intConstant(0), graph_.intConstant(node->input(0) == node->input(1) ? 0 : 1)});
    }
    Replaced* object = node->inputs.empty() ? nullptr : objectOf(node->input(0));
    if (object == nullptr) return false;
    if (node->has(kWrites)) values[object->indexOf(node)] = node->inputs.back();
    if (!node->has(kReads)) return true;

    Node* value = values[object->indexOf(node)];
    if (classfile::stackType(node->access) == node->access || node->access == BasicType::kBoolean) {
      node->replacement = value;
      return true;
    }
    node->op = Op::kNarrow;
    node->immediate = 0;
    node->isVolatile = false;
    node->inputs = copyNodes(std::span(&value, 1));
    return false;
  }

  void describeObjects(Node* node, const Vector<Node*>& values) {
    node->forEachStateValue([&](Node* value) {
      Replaced* object = objectOf(value);
      if (object == nullptr) return;
      for (const VirtualState* known = node->virtuals; known != nullptr; known = known->next) {
        if (known->object == value) return;
      }
      std::span<Node*> contents = copyNodes(std::span(values).subspan(object->firstIndex, object->shape.slots.size()));
      node->virtuals = make<VirtualState>(value, contents, node->virtuals);
    });
  }

  Graph& graph_;
  Vector<Replaced*> objectOfNode_;
  Vector<Replaced*> objects_;
  size_t slotCount_ = 0;
  Vector<Vector<Node*>> valuesAtEnd_;
  Vector<LoopPhi> loopPhis_;
};

}  // namespace

bool removeAllocations(Graph& graph) {
  constexpr int kMaxRounds = 8;
  auto removeSome = [&] {
    return ScalarReplacement(graph).run() || (splitMergedObjects(graph) && ScalarReplacement(graph).run());
  };
  int rounds = 0;
  for (; rounds < kMaxRounds && removeSome(); rounds++) {
    simplify(graph);
    removeDeadCode(graph);
  }
  return rounds > 0;
}

}  // namespace siphon::jit
