#include "vm/jit/passes/byte_runs.h"

#include "vm/jit/ir/linear_form.h"
#include "vm/object/object.h"

namespace siphon::jit {

std::optional<ByteRun> ByteRun::of(std::span<Node* const> accesses) {
  if (accesses.size() < 2 || !std::has_single_bit(accesses.size())) return std::nullopt;
  const LinearForm first(accesses[0]->input(1));
  const bool isBigEndian = LinearForm(accesses[1]->input(1)).distanceFrom(first) == -1;
  for (int i = 1; i < std::ssize(accesses); i++) {
    if (accesses[i]->input(0) != accesses[0]->input(0) ||
        LinearForm(accesses[i]->input(1)).distanceFrom(first) != (isBigEndian ? -i : i))
      return std::nullopt;
  }
  return ByteRun{isBigEndian ? accesses.back() : accesses.front(), accesses.size(), isBigEndian};
}

Node* ByteRun::newAccess(Graph& graph, Node* value) const {
  const BasicType type = size == 2 ? BasicType::kShort : size == 4 ? BasicType::kInt : BasicType::kLong;
  Node* access = graph.newNode(value != nullptr ? Op::kStoreRaw : Op::kLoadRaw,
                               value != nullptr ? Type::kVoid : typeOf(type), {start->input(0), start->input(1)});
  if (value != nullptr) access->appendInput(value);
  access->access = type;
  access->alias = start->alias;
  access->immediate = Array::kDataOffset;
  return access;
}

}  // namespace siphon::jit
