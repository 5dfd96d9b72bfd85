#include "tools/jheap/id_index.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace siphon::tools {
namespace {

TEST(IdIndex, FindsTheFirstObjectWithEachIdAndNoOther) {
  for (unsigned seed = 0; seed < 200; seed++) {
    std::mt19937_64 random(seed);
    const uint64_t alignment = uint64_t{1} << random() % 5;
    const uint64_t spread = uint64_t{4} << random() % 56;
    Column<hprof::WideId> ids(1 + random() % 500);
    std::map<hprof::WideId, Node> nodes{{0, kNoNode}};
    std::vector<hprof::WideId> asked;
    for (Node node = 0; node < ids.size(); node++) {
      ids[node] = random() % spread * alignment;
      nodes.emplace(ids[node], node);
      asked.insert(asked.end(), {ids[node], ids[node] + 1, ids[node] + alignment});
    }
    const IdIndex index(ids);
    std::vector<hprof::WideId> found = asked;
    index.findAll(found);
    for (size_t i = 0; i < asked.size(); i++) {
      const Node expected = nodes.contains(asked[i]) ? nodes.at(asked[i]) : kNoNode;
      ASSERT_EQ(index.find(asked[i]), expected) << "seed " << seed;
      ASSERT_EQ(found[i], expected) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace siphon::tools
