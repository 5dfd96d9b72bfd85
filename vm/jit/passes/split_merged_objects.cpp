#include <algorithm>

#include "vm/code/safepoint_info.h"
#include "vm/jit/passes/passes.h"

// An object that is made on one way into a merge, or in each iteration of a loop, escapes into a phi. If all that is
// done with that phi is to read fields, it becomes an allocation of its own, filled from a phi for each field.
// removeAllocations() can then remove that and those that fed it.
//
// Other ways in may bring null, or an object that exists. One more phi tells which: it has that *original*, or else the
// mirror of the class, which is no instance. Tests and deoptimisation go by it.
namespace siphon::jit {
namespace {

bool isSplittable(const Node* node) {
  return node->op == Op::kBox || (node->op == Op::kNewInstance && node->input(0)->isConstant() &&
                                  node->input(0)->asClass().objectKind == ObjectKind::kInstance);
}

struct Use {
  Node* user;
  size_t index;
};

/// Of references, by node; in the order of the code within a block, but for those by phis.
using Uses = Vector<Vector<Use>>;

Uses findUses(const Graph& graph) {
  Uses uses(graph.nodeCount());
  for (auto list : {&Block::nodes, &Block::phis}) {
    for (const Block* block : graph.blocks) {
      for (Node* node : block->*list) {
        for (size_t i = 0; i < node->inputs.size(); i++) {
          const Node* input = node->input(i);
          if (input->type == Type::kRef && (input->op == Op::kPhi || isSplittable(input)))
            uses[input->id].push_back({node, i});
        }
      }
    }
  }
  return uses;
}

template <typename T>
bool contains(const Vector<T*>& list, const T* item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

/// Phis that feed each other, and the allocations that feed them.
class Group {
 public:
  Group(Graph& graph, const Uses& uses, const Node& sample)
      : graph_(graph), uses_(uses), sample_(sample), type_(sample.input(0)->asClass()) {}

  void gather(Node* first, BitSet& seen) {
    auto add = [&](Node* node) {
      if (node->op != Op::kPhi || seen.has(node->id)) return;
      seen.add(node->id);
      phis_.push_back(node);
    };
    add(first);
    for (size_t next = 0; next < phis_.size();) {
      const Node* phi = phis_[next++];
      std::for_each(phi->inputs.begin(), phi->inputs.end(), add);
      for (Use use : uses_[phi->id]) add(use.user);
    }
  }

  bool canSplit() {
    constexpr size_t kMaxPhis = 16;
    constexpr size_t kMaxFields = 8;
    auto allPhis = [this](auto holds) { return std::all_of(phis_.begin(), phis_.end(), holds); };
    return phis_.size() <= kMaxPhis && allPhis([this](const Node* phi) { return noteUses(phi); }) &&
           allPhis([this](const Node* phi) { return noteInputs(phi); }) && !fresh_.empty() &&
           accesses_.size() <= kMaxFields && allPhis([this](Node* phi) { return isHandedOver(phi); }) &&
           std::all_of(fresh_.begin(), fresh_.end(), [this](Node* object) { return isHandedOver(object); });
  }

  void split() {
    Node* noOriginal = graph_.objectConstant(type_.mirror());
    Vector<Node*> originals;
    for (Node* phi : phis_) originals.push_back(graph_.newPhi(phi->block, Type::kRef, phi->inputs));
    for (size_t i = 0; i < phis_.size(); i++) {
      for (Node*& input : originals[i]->inputs) {
        if (contains(fresh_, input)) input = noOriginal;
        if (contains(phis_, input)) input = originals[std::find(phis_.begin(), phis_.end(), input) - phis_.begin()];
      }
      for (Use use : uses_[phis_[i]->id]) redirect(use, originals[i]);
      replace(phis_[i], originals[i]);
    }
  }

 private:
  bool isOwnAccess(Use use) const {
    return use.index == 0 && (use.user->op == Op::kLoadField || use.user->op == Op::kStoreField) &&
           !use.user->isVolatile && type_.isSubtypeOf(*use.user->subjectAs<Field>().holder);
  }

  static void noteField(Vector<const Node*>& list, const Node* access) {
    if (!hasField(list, access)) list.push_back(access);
  }
  static bool hasField(const Vector<const Node*>& list, const Node* access) {
    return std::any_of(list.begin(), list.end(), [=](const Node* other) { return other->subject == access->subject; });
  }

  bool noteUses(const Node* phi) {
    return std::all_of(uses_[phi->id].begin(), uses_[phi->id].end(), [this](Use use) {
      const Node* user = use.user;
      if (user->op == Op::kLoadField && isOwnAccess(use)) {
        noteField(accesses_, user);
        noteField(loads_, user);
        return true;
      }
      if (user->op == Op::kPhi || user->op == Op::kLoadClass) return true;
      if (!user->has(kTests) || use.index != 0 || !user->input(1)->isConstant()) return false;
      // A box that was made may be the one that is shared.
      return isTypeTest(user->cond) || user->input(1)->isNull() ||
             (sample_.op != Op::kBox && user->input(1)->refType.bound == &type_);
    });
  }

  bool isFresh(const Node* object) const {
    if (object->op != sample_.op || object->input(0) != sample_.input(0)) return false;
    return std::all_of(uses_[object->id].begin(), uses_[object->id].end(), [&](Use use) {
      return contains(phis_, use.user) || (isOwnAccess(use) && (object->op != Op::kBox || use.user->has(kReads)));
    });
  }

  bool isCertain(const Node* object) const {
    return object->refType.isExact && object->refType.isNonNull && object->refType.bound == &type_;
  }

  bool noteInputs(const Node* phi) {
    for (size_t i = 0; i < phi->inputs.size(); i++) {
      Node* input = phi->input(i);
      if (input->op == Op::kPhi || input->isNull()) continue;
      if (isFresh(input)) {
        addOnce(fresh_, input);
        for (Use use : uses_[input->id]) {
          if (use.user->op == Op::kStoreField) noteField(accesses_, use.user);
        }
        continue;
      }
      hasOriginals_ = true;
      if (isCertain(input)) continue;
      // What a loop starts with can be checked ahead of it.
      if (!phi->block->isLoopHeader || i != 0 || input->refType.bound != &type_) return false;
      const State* state = phi->block->loop->entry()->state;
      if (state->method->profile->hasTrapped(state->bci, TrapReason::kPredicate)) return false;
    }
    return true;
  }

  BitSet blocksLiveInto(const Node* value) const {
    BitSet live(graph_.blockCount());
    Vector<const Block*> work;
    for (Use use : uses_[value->id]) {
      work.push_back(use.user->op == Op::kPhi ? use.user->block->predecessors[use.index] : use.user->block);
    }
    for (const Block* block : graph_.blocks) {
      if (!value->block->dominates(block)) continue;
      uint32_t visit = graph_.newVisit();
      for (Node* node : block->nodes) {
        node->forEachStateValue(
            [&](const Node* named) {
              if (named == value) work.push_back(block);
            },
            visit);
      }
    }
    while (!work.empty()) {
      const Block* block = work.back();
      work.pop_back();
      if (block == value->block || live.has(block->id)) continue;
      live.add(block->id);
      work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
    }
    return live;
  }

  /// Whether nobody has had the store's object yet.
  bool initializes(const Node* store) const {
    const Node* object = store->input(0);
    if (object->op != Op::kNewInstance || !isSplittable(object) || object->block != store->block) return false;
    for (Use use : uses_[object->id]) {
      if (use.user == store) return true;
      if (use.index != 0 || (use.user->op != Op::kStoreField && use.user->op != Op::kLoadField)) return false;
    }
    return false;
  }

  /// The fields of an original are read on the way in, and must stay as they are.
  bool mayChangeOriginal(const Node* node) const {
    return std::any_of(loads_.begin(), loads_.end(), [&](const Node* load) {
      if (node->op == Op::kStoreField) return node->subject == load->subject && !initializes(node);
      const auto& field = load->subjectAs<Field>();
      return (node->has(kWritesAll) || node->isVolatile) && !(field.isFinal() && field.holder->hasTrustedFinals);
    });
  }

  /// An object must have one name at a time: deoptimisation would make one for each.
  bool isHandedOver(const Node* value) const {
    BitSet live = blocksLiveInto(value);
    const Vector<Use>& uses = uses_[value->id];
    for (Use use : uses) {
      auto isOnSameEdge = [=](Use other) {
        return other.user->op == Op::kPhi && other.user->block == use.user->block && other.index == use.index;
      };
      if (use.user->op != Op::kPhi) continue;
      if (live.has(use.user->block->id) || std::count_if(uses.begin(), uses.end(), isOnSameEdge) > 1) return false;
    }
    if (!hasOriginals_ || value->op != Op::kPhi) return true;
    return std::none_of(graph_.blocks.begin(), graph_.blocks.end(), [&](const Block* block) {
      return (block == value->block || live.has(block->id)) &&
             std::any_of(block->nodes.begin(), block->nodes.end(), [this](Node* n) { return mayChangeOriginal(n); });
    });
  }

  void redirect(Use use, Node* original) {
    Node* user = use.user;
    if (user->op == Op::kLoadClass) user->replacement = graph_.classConstant(type_);
    if (!user->has(kTests)) return;
    user->inputs[0] = original;
    if (!isTypeTest(user->cond)) return;
    bool negated = isNegation(user->cond);
    bool nullPasses = (negated ? negate(user->cond) : user->cond) == Cond::kNullOrInstance;
    bool objectPasses = type_.isSubtypeOf(user->input(1)->asClass());
    Node* null = graph_.nullConstant();
    user->setCondition(
        {nullPasses != negated ? Cond::kEqual : Cond::kNotEqual, nullPasses == objectPasses ? null : original, null});
  }

  /// At the end of the block, but ahead of a LoopEntry.
  static Node* place(Node* node, Block* block) {
    node->block = block;
    bool entersLoop = block->nodes.size() > 1 && block->nodes.end()[-2]->op == Op::kLoopEntry;
    return *block->nodes.insert(block->nodes.end() - (entersLoop ? 2 : 1), node);
  }

  void checkAhead(const Loop& loop, Node* object) {
    auto check = [&](const Condition& condition) {
      Node* guard = place(graph_.newTest(Op::kGuard, condition), loop.preheader());
      guard->state = loop.entry()->state;
      guard->virtuals = loop.entry()->virtuals;
      guard->reason = TrapReason::kPredicate;
    };
    check({Cond::kNotEqual, object, graph_.nullConstant()});
    check({Cond::kEqual, place(graph_.newNode(Op::kLoadClass, Type::kInt, {object}), loop.preheader()),
           sample_.input(0)});
  }

  Node* newAccess(Op op, const Field& field, std::initializer_list<Node*> inputs) {
    Node* node = graph_.newNode(op, op == Op::kLoadField ? typeOf(field.type) : Type::kVoid, inputs);
    node->setField(field);
    return node;
  }

  Node* mergeField(const Node* phi, const Field& field, bool isLoaded) {
    Node* merged = graph_.newPhi(phi->block, typeOf(field.type), phi->inputs);
    for (size_t i = 0; i < phi->inputs.size(); i++) {
      Node* input = phi->input(i);
      bool matters = !input->isNull() && (isLoaded || input->op == Op::kPhi || contains(fresh_, input));
      merged->inputs[i] = matters ? place(newAccess(Op::kLoadField, field, {input}), phi->block->predecessors[i])
                                  : graph_.constant(merged->type, 0);
    }
    return merged;
  }

  void replace(Node* phi, Node* original) {
    Block* block = phi->block;
    Node* start = phi->input(0);
    if (block->isLoopHeader && start->op != Op::kPhi && !start->isNull() && !isCertain(start))
      checkAhead(*block->loop, start);
    Node* object = graph_.newNode(sample_.op, Type::kRef, sample_.inputs);
    object->subject = sample_.subject;
    Vector<Node*> nodes{object};
    if (sample_.op == Op::kBox) {
      object->inputs[1] = mergeField(phi, sample_.subjectAs<Field>(), true);
    } else {
      for (const Node* access : accesses_) {
        const auto& field = access->subjectAs<Field>();
        nodes.push_back(newAccess(Op::kStoreField, field, {object, mergeField(phi, field, hasField(loads_, access))}));
      }
    }
    Node* note = nodes.emplace_back(graph_.newNode(Op::kStoreField, Type::kVoid, {object, original}));
    note->access = BasicType::kReference;
    note->immediate = VirtualObject::kOriginalOffset;
    for (Node* node : nodes) node->block = block;
    block->nodes.insert(block->nodes.begin(), nodes.begin(), nodes.end());
    phi->replacement = object;
  }

  Graph& graph_;
  const Uses& uses_;
  const Node& sample_;
  Class& type_;
  Vector<Node*> phis_;
  Vector<Node*> fresh_;
  bool hasOriginals_ = false;
  // One node for each field.
  Vector<const Node*> accesses_;
  Vector<const Node*> loads_;
};

}  // namespace

bool splitMergedObjects(Graph& graph) {
  Uses uses;
  BitSet seen(graph.nodeCount());
  Vector<Group*> groups;
  for (const Block* block : graph.blocks) {
    for (Node* phi : block->phis) {
      auto sample = std::find_if(phi->inputs.begin(), phi->inputs.end(), isSplittable);
      if (sample == phi->inputs.end() || seen.has(phi->id)) continue;
      if (uses.empty()) uses = findUses(graph);
      auto* group = make<Group>(graph, uses, **sample);
      group->gather(phi, seen);
      if (group->canSplit()) groups.push_back(group);
    }
  }
  for (Group* group : groups) group->split();
  if (!groups.empty()) graph.applyReplacements();
  return !groups.empty();
}

}  // namespace siphon::jit
