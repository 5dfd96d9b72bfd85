#include "vm/jit/passes/vector_accesses.h"

#include <algorithm>

namespace siphon::jit {
namespace {

/// Keeps a byte displacement within 32 bits.
constexpr int64_t kMaxConstantOffset = 1 << 20;

}  // namespace

int64_t VectorAccesses::Access::displacement() const {
  return isRaw() ? node->immediate : Array::kDataOffset + constant * size();
}

bool VectorAccesses::Access::sharesAddressWith(const Access& other) const {
  return isRaw() == other.isRaw() && array() == other.array() && size() == other.size() &&
         (isRaw() ? node->input(1) == other.node->input(1) : offset == other.offset);
}

bool VectorAccesses::Access::conflictsWith(const Access& other) const {
  return node->alias == other.node->alias && (node->writes() | other.node->writes()) != 0;
}

bool VectorAccesses::add(Node* node) {
  Access access{node};
  // The check for overlaps holds only between accesses of one size.
  auto differsInSize = [&](const Access& other) {
    return other.conflictsWith(access) && other.size() != access.size();
  };
  if (loop_.defines(access.array()) || std::ranges::any_of(accesses_, differsInSize)) return false;
  bool advances = access.isRaw() ? counted_.scaleOf(loop_, node->input(1)) * counted_.step == access.size()
                                 : counted_.step == 1 && splitIndex(node->input(1), access);
  if (!advances) return false;
  auto shared = std::ranges::find_if(addresses_, [&](const Access& other) { return other.sharesAddressWith(access); });
  access.address = static_cast<int>(shared - addresses_.begin());
  if (shared == addresses_.end()) addresses_.push_back(access);
  accesses_.insert(accesses_.begin(), access);
  return true;
}

bool VectorAccesses::anyIsRaw() const { return std::ranges::any_of(accesses_, &Access::isRaw); }

const VectorAccesses::Access& VectorAccesses::find(const Node* node) const {
  return *std::ranges::find(accesses_, node, &Access::node);
}

bool VectorAccesses::splitIndex(Node* index, Access& access) const {
  if (index == counted_.counter) return std::abs(access.constant) < kMaxConstantOffset;
  if (index->op != Op::kAdd || !loop_.defines(index)) return false;
  size_t side = loop_.defines(index->input(0)) ? 1 : 0;
  Node* term = index->input(side);
  if (term->isConstant()) {
    access.constant += term->immediate;
  } else if (loop_.defines(term) || std::exchange(access.offset, term) != nullptr) {
    return false;
  }
  return splitIndex(index->input(1 - side), access);
}

Node* VectorAccesses::noneIf(const Condition& condition, Node* count) {
  return ahead_.select(condition, graph_.longConstant(0), count);
}

/// Of the offset of a raw access. No check has made sure that an int in that does not wrap on the way.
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
  Node* offset = graph_.longConstant(0);
  if (access.isRaw()) {
    offset = inFirstIteration(access.node->input(1), count);
    offset = ahead_.plus(offset, ahead_.times(ahead_.widen(counted_.start()), -access.size()));
  } else if (access.offset != nullptr) {
    offset = ahead_.times(ahead_.widen(access.offset), access.size());
  }
  return access.array()->isNull() ? offset
                                  : ahead_.plus(ahead_.add(Op::kAddress, Type::kLong, {access.array()}), offset);
}

Vector<Node*> VectorAccesses::writeAddresses(Node*& count, int lanes) {
  Vector<Node*> written;
  for (const Access& access : addresses_) written.push_back(writeAddress(access, count));
  // A group goes wrong only if an access reaches what an earlier one of the body reaches in a later iteration of the
  // same group, and one of them writes.
  for (auto later = accesses_.begin(); later != accesses_.end(); ++later) {
    for (auto earlier = accesses_.begin(); earlier != later; ++earlier) {
      if (!later->conflictsWith(*earlier)) continue;
      Node* distance = ahead_.add(Op::kSub, Type::kLong, {written[later->address], written[earlier->address]});
      distance = ahead_.plus(distance, later->displacement() - earlier->displacement() - 1);
      count = noneIf({Cond::kBelow, distance, graph_.longConstant(lanes * later->size() - 1)}, count);
    }
  }
  return written;
}

}  // namespace siphon::jit
