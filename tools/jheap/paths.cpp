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

Paths::Paths(const Heap& heap) : heap_(heap), parents_(heap.objectCount(), kNoNode), routeLengths_(kRootKinds) {
  search();
  std::vector<Node> names;
  for (const Root& root : heap.roots) {
    roots_.emplace(root.node, &root);
    if (root.kind == Root::Kind::kThread) names.push_back(heap.field(root.node, "name"));
  }
  threadNames_ = heap.readStrings(names);
}

void Paths::search() {
  Column<Node> queue;
  queue.reserve(parents_.size());
  size_t next = 0;
  auto spread = [&](std::span<const Node> roots) {
    auto reach = [&](Node from, std::span<const Node> edges) {
      for (const Node target : edges) {
        if (!isStrong(target) || parents_[target] != kNoNode) continue;
        parents_[target] = from;
        queue.push_back(target);
      }
    };
    reach(heap_.graph.root(), roots);
    for (; next < queue.size(); next++) reach(queue[next], heap_.graph.edgesOf(queue[next]));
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
  std::string thread = name == threadNames_.end() ? "a thread" : fmt::format("thread \"{}\"", name->second);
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

std::vector<std::string> Paths::to(Node node) const {
  const Shape& shape = heap_.shapeOf(node);
  const std::string& type = heap_.typeNames[shape.type];
  std::vector<std::string> path{shape.isClass() ? "class " + type : std::string(withoutPackage(type))};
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
  if (routes_.empty()) routes_.assign(parents_.size(), kNoNode);
  std::vector<Node> pending;
  Node known = node;
  for (; routes_[known] == kNoNode && parents_[known] != heap_.graph.root(); known = parents_[known])
    pending.push_back(known);
  if (routes_[known] == kNoNode) routes_[known] = static_cast<uint32_t>(rootAt(known).kind);
  for (; !pending.empty(); pending.pop_back())
    routes_[pending.back()] = extendedRoute(parents_[pending.back()], pending.back());
  return routes_[node];
}

uint64_t Paths::likenessOf(Node node) { return uint64_t{routeOf(node)} << 32 | heap_.typeOf(node); }

}  // namespace siphon::tools
