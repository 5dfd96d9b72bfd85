#pragma once

#include <map>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "tools/jheap/heap.h"

namespace siphon::tools {

/// "java.util.HashMap$Node" gives "HashMap$Node".
std::string_view withoutPackage(std::string_view typeName);

/// The shortest strong path to each object: from a static field or a thread's object if there is one, else from any
/// root.
class Paths {
 public:
  explicit Paths(const Heap& heap);

  /// The root, each field or array on the way, and the object's class. Runs are counted, and the middle of a very long
  /// path is left out.
  std::vector<std::string> to(Node node) const;
  /// Through a reachable reference object, or kNoNode for none.
  std::vector<std::string> toUnreachable(Node node, Node reference) const;
  /// Equal for objects of one class that are held through the same fields, in whatever thread and at whatever place in
  /// an array, list or tree.
  uint64_t likenessOf(Node node);

 private:
  /// An edge, or `repeats` edges in a row that leave objects of one type by the same field.
  struct Step {
    Node from;
    uint32_t field;
    uint32_t repeats = 1;
  };
  static constexpr uint32_t kElement = UINT32_MAX;

  void search();
  uint32_t fieldBetween(Node from, Node to) const;
  uint32_t routeOf(Node node);
  uint32_t extendedRoute(Node from, Node to);
  Root rootAt(Node node) const;
  std::string rootLabel(Node node) const;
  std::string objectLabel(Node node) const;
  std::string label(const Step& step) const;
  std::string keyLabel(Node entry) const;

  const Heap& heap_;
  Column<Node> parents_;
  std::unordered_map<Node, const Root*> roots_;
  std::unordered_map<Node, std::string> threadNames_;  ///< By the node of the String.

  /// A route is a path without its objects. 0 is one not yet known, and the next few stand for the kinds of root.
  Column<uint32_t> routes_;
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, uint32_t> routeExtensions_;
  std::vector<uint8_t> routeLengths_;
};

}  // namespace siphon::tools
