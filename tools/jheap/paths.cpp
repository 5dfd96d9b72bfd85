#include "tools/jheap/paths.h"

#include <algorithm>

namespace siphon::tools {
namespace {

constexpr size_t kStepsAtEachEnd = 10;
constexpr uint8_t kMaxRouteLength = 24;
constexpr uint32_t kRootKinds = static_cast<uint32_t>(Root::Kind::kUnknown) + 1;

}  // namespace

std::string_view withoutPackage(std::string_view typeName) {
  // Before JDK 15 a lambda's name ends in a slash and a number, which a dump does not tell from a package's end.
  const size_t end = std::min(typeName.find("$$Lambda"), typeName.size());
  return typeName.substr(typeName.rfind('.', end) + 1);
}

Paths::Paths(const Heap& heap)
    : heap_(heap), parents_(heap.objectCount(), kNoNode), routes_(heap.objectCount()), routeLengths_(1 + kRootKinds) {
  search();
  std::vector<Node> names;
  for (const Root& root : heap.roots) {
    roots_.emplace(root.node, &root);
    if (root.kind == Root::Kind::kThread) names.push_back(heap.field(root.node, "name"));
  }
  threadNames_ = heap.readStrings(names);
}

void Paths::search() {
  const Graph& graph = heap_.graph;
  Column<Node> level;
  Column<Node> below;
  level.reserve(parents_.size());
  below.reserve(parents_.size());
  auto reach = [&](Node from, std::span<const Node> edges) {
    for (size_t i = 0; i < edges.size(); i++) {
      if (i + kLookahead < edges.size()) prefetch(parents_, edges[i + kLookahead]);
      if (!isStrong(edges[i]) || parents_[edges[i]] != kNoNode) continue;
      parents_[edges[i]] = from;
      below.push_back(edges[i]);
    }
  };
  auto spread = [&](std::span<const Node> roots) {
    for (reach(graph.root(), roots); !below.empty(); level.clear()) {
      level.swap(below);
      for (size_t i = 0; i < level.size(); i++) {
        if (i + 3 * kLookahead < level.size()) {
          prefetch(graph.starts, level[i + 3 * kLookahead]);
          graph.prefetchEdgesOf(level[i + 2 * kLookahead]);
          for (const Node target : graph.firstEdgesOf(level[i + kLookahead])) prefetch(parents_, target);
        }
        reach(level[i], graph.edgesOf(level[i]));
      }
    }
  };
  const std::span<const Node> roots = heap_.graph.edgesOf(heap_.graph.root());
  auto isLasting = [](const Root& root) { return root.kind <= Root::Kind::kThread; };
  spread(roots.first(std::count_if(heap_.roots.begin(), heap_.roots.end(), isLasting)));
  spread(roots.first(heap_.roots.size()));
  spread(roots);
}

/// One past the fields is the edge to the object's class.
uint32_t Paths::fieldBetween(Node from, Node to) const {
  const Shape& shape = heap_.shapeOf(from);
  const std::span<const Node> edges = heap_.graph.edgesOf(from);
  if (shape.isArray()) return shape.loader != kNoNode && edges.back() == to ? 0 : kElement;
  return std::find(edges.begin(), edges.end(), to) - edges.begin();
}

Root Paths::rootAt(Node node) const {
  const auto found = roots_.find(node);
  return found == roots_.end() ? Root{node, Root::Kind::kUnknown} : *found->second;
}

std::string Paths::rootLabel(Node node) const {
  const Root root = rootAt(node);
  const auto name = threadNames_.find(root.thread == kNoNode ? kNoNode : heap_.field(root.thread, "name"));
  std::string thread = name == threadNames_.end() || name->second.empty() ? "an unnamed thread"
                                                                          : fmt::format("thread \"{}\"", name->second);
  switch (root.kind) {
    case Root::Kind::kClass:
      return "";
    case Root::Kind::kThread:
      return thread;
    case Root::Kind::kLocal:
      return fmt::format("local variable of {}{}{}", thread, root.method.empty() ? "" : " in ", root.method);
    case Root::Kind::kNative:
      return "JNI global reference";
    case Root::Kind::kMonitor:
      return "held lock";
    case Root::Kind::kVm:
      return "the VM";
    default:
      return "unknown holder";
  }
}

std::string Paths::label(const Step& step) const {
  const Shape& shape = heap_.shapeOf(step.from);
  const std::string& type = heap_.typeNames[shape.type];
  const std::string_view field = step.field < shape.fields.size() ? shape.fields[step.field].name : "<class>";
  std::string text(withoutPackage(type));
  if (shape.isClass()) {
    text = field.starts_with('<') ? fmt::format("class {}.{}", text, field) : fmt::format("static {}.{}", type, field);
  } else if (step.field != kElement) {
    text += fmt::format(".{}", field);
  }
  return step.repeats > 1 ? fmt::format("{} ({} times)", text, step.repeats) : text;
}

/// For an entry in a thread's table: the field that has its ThreadLocal.
std::string Paths::keyLabel(Node entry) const {
  if (heap_.typeNameOf(entry) != "java.lang.ThreadLocal$ThreadLocalMap$Entry") return "";
  const Node key = heap_.field(entry, "referent");
  const Node owner = key == kNoNode ? kNoNode : parents_[key];
  return owner < heap_.objectCount() ? fmt::format(" (of {})", label({owner, fieldBetween(owner, key)})) : "";
}

std::string Paths::objectLabel(Node node) const {
  const Shape& shape = heap_.shapeOf(node);
  const std::string& type = heap_.typeNames[shape.type];
  return shape.isClass() ? "class " + type : std::string(withoutPackage(type));
}

std::vector<std::string> Paths::toUnreachable(Node node, Node reference) const {
  if (reference == kNoNode) return {"no holder in the dump", objectLabel(node)};
  std::vector<std::string> path = to(reference);
  path.back() += ".referent";
  path.push_back(objectLabel(node));
  return path;
}

std::vector<std::string> Paths::to(Node node) const {
  std::vector<std::string> path{objectLabel(node)};
  std::vector<Step> steps;
  for (; parents_[node] != heap_.graph.root(); node = parents_[node]) {
    const Step step{parents_[node], fieldBetween(parents_[node], node)};
    const bool isRun = !steps.empty() && steps.back().field == step.field &&
                       heap_.shapeIndexes[steps.back().from] == heap_.shapeIndexes[step.from];
    if (isRun) {
      steps.back().repeats++;
    } else {
      steps.push_back(step);
    }
  }
  for (size_t i = 0; i < steps.size(); i++) {
    if (i == kStepsAtEachEnd && steps.size() > 2 * kStepsAtEachEnd + 1) {
      path.push_back(fmt::format("({} more steps)", steps.size() - 2 * kStepsAtEachEnd));
      i = steps.size() - kStepsAtEachEnd;
    }
    path.push_back(label(steps[i]) + keyLabel(steps[i].from));
  }
  if (std::string root = rootLabel(node); !root.empty()) path.push_back(std::move(root));
  std::reverse(path.begin(), path.end());
  return path;
}

uint32_t Paths::extendedRoute(Node from, Node to) {
  const uint32_t route = routes_[from];
  const Shape& shape = heap_.shapeOf(from);
  const bool isLink = shape.kind == hprof::HeapTag::kInstance && shape.type == heap_.typeOf(to);
  if (isLink || routeLengths_[route] == kMaxRouteLength) return route;
  const auto [entry, isNew] =
      routeExtensions_.try_emplace({route, shape.type, fieldBetween(from, to)}, routeLengths_.size());
  if (isNew) routeLengths_.push_back(routeLengths_[route] + 1);
  return entry->second;
}

uint32_t Paths::routeOf(Node node) {
  std::vector<Node> pending;
  Node known = node;
  for (; routes_[known] == 0 && parents_[known] != heap_.graph.root(); known = parents_[known])
    pending.push_back(known);
  if (routes_[known] == 0) routes_[known] = 1 + static_cast<uint32_t>(rootAt(known).kind);
  for (; !pending.empty(); pending.pop_back())
    routes_[pending.back()] = extendedRoute(parents_[pending.back()], pending.back());
  return routes_[node];
}

uint64_t Paths::likenessOf(Node node) { return uint64_t{routeOf(node)} << 32 | heap_.typeOf(node); }

}  // namespace siphon::tools
