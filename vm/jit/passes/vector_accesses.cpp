#include "vm/jit/passes/vector_accesses.h"

#include <algorithm>

namespace siphon::jit {

std::optional<int64_t> VectorAccesses::Access::distanceFrom(const Access& other) const {
  if (isRaw() != other.isRaw() || array() != other.array() || size() != other.size()) return std::nullopt;
  std::optional<int32_t> distance = index.distanceFrom(other.index);
  return distance ? std::optional(*distance * (isRaw() ? 1 : size())) : std::nullopt;
}

bool VectorAccesses::Access::conflictsWith(const Access& other) const {
  return node->alias == other.node->alias && (node->writes() | other.node->writes()) != 0;
}

int64_t VectorAccesses::advanceOf(const Node* access) const {
  if (loop_.defines(access->input(0))) return 0;
  int64_t advance = counted_.scaleOf(loop_, access->input(1)) * counted_.step;
  int64_t unit = access->isElementAccess() ? 1 : classfile::sizeInBytes(access->access);
  return advance % unit == 0 ? advance / unit : 0;
}

bool VectorAccesses::add(Node* node) {
  if (advanceOf(node) == 0 || (!isEmpty() && advanceOf(node) != advance())) return false;
  Access access{node, LinearForm(node->input(1))};
  // The check for overlaps holds only between accesses of one size.
  auto differsInSize = [&](const Access& other) {
    return other.conflictsWith(access) && other.size() != access.size();
  };
  if (std::ranges::any_of(accesses_, differsInSize)) return false;
  auto shared =
      std::ranges::find_if(addresses_, [&](const Access& other) { return access.distanceFrom(other).has_value(); });
  access.address = static_cast<int>(shared - addresses_.begin());
  if (shared == addresses_.end()) addresses_.push_back(access);
  access.displacement = access.distanceFrom(addresses_[access.address]).value_or(0) +
                        (access.isRaw() ? node->immediate : Array::kDataOffset);
  accesses_.insert(accesses_.begin(), access);
  return true;
}

bool VectorAccesses::anyIsRaw() const { return std::ranges::any_of(accesses_, &Access::isRaw); }

const VectorAccesses::Access& VectorAccesses::find(const Node* node) const {
  return *std::ranges::find(accesses_, node, &Access::node);
}

/// A group goes wrong only if an access reaches what an earlier one of the body reaches in a later iteration of the
/// same group, and one of them writes.
template <typename Action>
void VectorAccesses::forEachConflict(Action action) const {
  for (auto later = accesses_.begin(); later != accesses_.end(); ++later) {
    for (auto earlier = accesses_.begin(); earlier != later; ++earlier) {
      if (later->conflictsWith(*earlier)) advance() > 0 ? action(*later, *earlier) : action(*earlier, *later);
    }
  }
}

bool VectorAccesses::alwaysCollide(int64_t window) const {
  bool collide = false;
  forEachConflict([&](const Access& higher, const Access& lower) {
    int64_t distance = higher.displacement - lower.displacement;
    collide |= higher.address == lower.address && distance > 0 && distance < window * higher.size();
  });
  return collide;
}

Node* VectorAccesses::noneIf(const Condition& condition, Node* count) {
  return ahead_.select(condition, graph_.longConstant(0), count);
}

/// An index has been checked, but nothing has made sure that an int in the offset of a raw access does not wrap.
Node* VectorAccesses::inFirstIteration(Node* value, Node*& count) {
  if (value == counted_.counter) return counted_.start();
  if (!loop_.defines(value)) return value;
  Vector<Node*> inputs;
  for (Node* input : value->inputs) inputs.push_back(inFirstIteration(input, count));
  Node* first = ahead_.place(graph_.newNode(value->op, value->type, inputs));
  if (value->op == Op::kConvert && value->input(0) != counted_.counter) {
    Node* last = ahead_.plus(first, ahead_.times(count, counted_.scaleOf(loop_, value) * counted_.step));
    count = noneIf({Cond::kNotEqual, last, ahead_.widen(ahead_.add(Op::kConvert, Type::kInt, {last}))}, count);
  }
  return first;
}

Node* VectorAccesses::writeAddress(const Access& access, Node*& count) {
  Node* offset = inFirstIteration(access.node->input(1), count);
  if (!access.isRaw()) offset = ahead_.times(ahead_.widen(offset), access.size());
  return access.array()->isNull() ? offset
                                  : ahead_.plus(ahead_.add(Op::kAddress, Type::kLong, {access.array()}), offset);
}

Vector<Node*> VectorAccesses::writeAddresses(Node*& count, int64_t window) {
  Vector<Node*> written;
  for (const Access& access : addresses_) written.push_back(writeAddress(access, count));
  forEachConflict([&](const Access& higher, const Access& lower) {
    if (higher.address == lower.address) return;
    Node* distance = ahead_.add(Op::kSub, Type::kLong, {written[higher.address], written[lower.address]});
    distance = ahead_.plus(distance, higher.displacement - lower.displacement - 1);
    count = noneIf({Cond::kBelow, distance, graph_.longConstant(window * higher.size() - 1)}, count);
  });
  return written;
}

}  // namespace siphon::jit
