// The top of the dominator tree is seldom the leak: a thread, a class or a service object retains it among other
// things. So the analysis goes down while a few children hold most of the bytes, and stops where they spread out, as at
// a map's table. Those points retain disjoint sets, and the like ones among them make one finding.
#include "tools/jheap/analysis.h"

#include <algorithm>
#include <numeric>

#include "tools/common/output.h"
#include "tools/jheap/class_filter.h"
#include "tools/jheap/histogram.h"
#include "tools/jheap/paths.h"
#include "tools/jheap/retention.h"
#include "tools/jheap/unreachable.h"

namespace siphon::tools {
namespace {

/// Shares of an object's retained bytes. The analysis goes on to its large children if together they have most.
constexpr int64_t kLargePercent = 10;
constexpr int64_t kMostPercent = 70;
/// Less than this part of the heap is not looked into.
constexpr int64_t kSmallestPart = 10'000;
/// What is not strongly reachable is shown in parts that have this share of all bytes, or of a class's instances.
constexpr int64_t kNotablePercent = 5;
constexpr int kMaxDescent = 32;
constexpr size_t kContentsShown = 5;
constexpr size_t kStringsShown = 5;
/// A branch of the tree has at least this part of its finding's bytes.
constexpr int64_t kSmallestBranch = 200;
constexpr int kMaxTreeDepth = 12;
constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;

struct Group {
  std::vector<Node> members;  ///< None retains another.
  int64_t count = 0;
  int64_t bytes = 0;
  int64_t olderBytes = 0;

  int64_t growth() const { return bytes - olderBytes; }
};
using Groups = std::unordered_map<uint64_t, Group>;

/// The largest, or most grown, first; ties in the order of the dump.
std::vector<Group> largestOf(Groups groups, size_t limit) {
  std::vector<Group> sorted;
  for (auto& [key, group] : groups) sorted.push_back(std::move(group));
  std::sort(sorted.begin(), sorted.end(), [](const Group& a, const Group& b) {
    return a.growth() != b.growth() ? a.growth() > b.growth() : a.members.front() < b.members.front();
  });
  sorted.resize(std::min(limit, sorted.size()));
  return sorted;
}

class Analysis {
 public:
  Analysis(const Heap& heap, const Retention& retention, const Question& question)
      : heap_(heap), retention_(retention), paths_(heap), question_(question) {
    if (question.className) isWanted_ = typesNamed(heap, *question.className);
  }

  Report report() {
    Report report;
    report.damage = heap_.damage;
    Histogram reachable(heap_);
    Histogram rest(heap_);
    for (Node node = 0; node < heap_.objectCount(); node++) (retention_.bytes(node) > 0 ? reachable : rest).add(node);
    report.reachable = {"", reachable.count(), reachable.bytes()};
    report.all = {"", heap_.objectCount(), report.reachable.bytes + rest.bytes()};
    report.classes = reachable.largest(SIZE_MAX);
    if (question_.wantsBaseline) {
      addToBaseline(report.baseline, 0, {.members = {heap_.graph.root()}}, 0);
      return report;
    }
    if (question_.older != nullptr) report.growth = compare(*question_.older, report);
    Groups groups = question_.older != nullptr ? grown() : question_.className ? instances() : retainers();
    for (const Group& group : largestOf(std::move(groups), question_.findings))
      report.findings.push_back(describe(group));
    addStrings(report.findings);
    report.unreachable = unreachableFindings(reachable, rest);
    return report;
  }

 private:
  /// What a group retains through classes and loaders whose code no thread runs.
  struct IdleCode {
    int64_t bytes = 0;
    std::vector<Node> loaders;
    Node largestStatic = kNoNode;
  };

  void add(Group& group, Node node) const {
    group.members.push_back(node);
    group.count++;
    group.bytes += retention_.bytes(node);
  }

  int64_t smallSize() const { return retention_.bytes(heap_.graph.root()) / kSmallestPart; }
  bool retainsLess(Node a, Node b) const { return a == kNoNode || retention_.bytes(a) < retention_.bytes(b); }
  Node largest(const std::vector<Node>& nodes) const {
    return *std::max_element(nodes.begin(), nodes.end(), [&](Node a, Node b) { return retainsLess(a, b); });
  }

  /// For a class that can be unloaded, or a loader: that loader, unless some thread runs its code.
  Node idleLoaderAt(Node node) const {
    const Shape& shape = heap_.shapeOf(node);
    const Node loader = shape.isClass() ? shape.loader : shape.isLoader ? node : kNoNode;
    const std::vector<Node>& running = heap_.runningLoaders;
    return loader == kNoNode || std::binary_search(running.begin(), running.end(), loader) ? kNoNode : loader;
  }

  /// Calls `found` with each point at or below `node` where the bytes spread out.
  void descend(Node node, int depth, const std::function<void(Node)>& found) const {
    if (depth == kMaxDescent || idleLoaderAt(node) != kNoNode) return found(node);
    const Shape& shape = heap_.shapeOf(node);
    const uint64_t bytes = retention_.bytes(node);
    uint64_t inLarge = 0;
    retention_.forEachChild(node, [&](Node child) {
      const bool isLink = !shape.isArray() && heap_.typeOf(child) == heap_.typeOf(node);
      if (!isLink && retention_.bytes(child) * 100 >= bytes * kLargePercent) inLarge += retention_.bytes(child);
    });
    if (!shape.isClass() && inLarge * 100 < bytes * kMostPercent) return found(node);
    retention_.forEachChild(node, [&](Node child) { descend(child, depth + 1, found); });
  }

  Groups retainers() {
    Groups groups;
    const std::function<void(Node)> found = [&](Node node) { add(groups[paths_.likenessOf(node)], node); };
    const uint64_t small = smallSize();
    retention_.forEachChild(heap_.graph.root(), [&](Node node) {
      // Many small objects with two holders each are best shown as they are, not by their parts.
      retention_.bytes(node) < small && !heap_.shapeOf(node).isClass() ? found(node) : descend(node, 0, found);
    });
    return groups;
  }

  /// The children of a group in the dominator tree, by key. The links of a list are one level: they are added to the
  /// group's count.
  template <typename KeyOf>
  Groups childrenOf(Group& group, KeyOf keyOf) const {
    Groups children;
    for (std::vector<Node> pending = group.members; !pending.empty();) {
      const Node node = pending.back();
      pending.pop_back();
      retention_.forEachChild(node, [&](Node child) {
        const bool isLink = node != heap_.graph.root() && heap_.shapeIndexes[child] == heap_.shapeIndexes[node];
        if (!isLink) return add(children[keyOf(node, child)], child);
        pending.push_back(child);
        group.count++;
      });
    }
    return children;
  }

  /// Made of names alone, and not of paths, which may be chosen differently in the next dump.
  Groups childrenByName(uint64_t parentKey, Group& group) const {
    return childrenOf(group, [&](Node parent, Node child) {
      const std::hash<std::string_view> hash;
      const Shape& shape = heap_.shapeOf(child);
      const uint64_t key = (parentKey * kOddMultiplier + hash(heap_.typeNames[shape.type])) * kOddMultiplier;
      return key + hash(heap_.fieldHolding(parent, child)) + (shape.isClass() ? 1 : 0);
    });
  }

  void addToBaseline(std::unordered_map<uint64_t, Share>& baseline, uint64_t key, Group group, int depth) const {
    if (depth == 0 || (group.bytes > smallSize() && depth <= kMaxDescent)) {
      for (auto& [childKey, child] : childrenByName(key, group))
        addToBaseline(baseline, childKey, std::move(child), depth + 1);
    }
    baseline[key] = {"", group.count, group.bytes};
  }

  /// Goes down while the objects are the same in number and their children have most of the growth.
  void followGrowth(uint64_t key, Group group, int depth, Groups& found) const {
    const std::unordered_map<uint64_t, Share>& baseline = question_.older->baseline;
    Groups children = childrenByName(key, group);
    int64_t inGrown = 0;
    for (auto& [childKey, child] : children) {
      if (const auto older = baseline.find(childKey); older != baseline.end()) child.olderBytes = older->second.bytes;
      if (child.growth() > smallSize()) inGrown += child.growth();
    }
    if (depth > 0) {
      const int64_t olderCount = baseline.contains(key) ? baseline.at(key).count : 1;
      const bool hasMultiplied = group.count * 100 > olderCount * (100 + kLargePercent);
      if (hasMultiplied || depth == kMaxDescent || inGrown * 100 < group.growth() * kMostPercent) {
        found[key] = std::move(group);
        return;
      }
    }
    for (auto& [childKey, child] : children) {
      if (child.growth() > smallSize()) followGrowth(childKey, std::move(child), depth + 1, found);
    }
  }

  Groups grown() const {
    Groups found;
    followGrowth(0, {.members = {heap_.graph.root()}}, 0, found);
    return found;
  }

  std::vector<Finding> unreachableFindings(const Histogram& reachable, const Histogram& rest) {
    auto weightOf = [&](const Shape& shape) -> int64_t {
      if (!question_.className) return shape.bytes;
      return isWanted_[Heap::typeOf(shape)] ? 1 : 0;
    };
    const int64_t total = reachable.weigh(weightOf) + rest.weigh(weightOf);
    auto isNotable = [&](int64_t weight) { return weight > 0 && weight * 100 >= total * kNotablePercent; };
    if (!isNotable(rest.weigh(weightOf))) return {};

    const Unreachable unreachable(heap_, retention_, paths_);
    auto forEachObject = [&](auto visit) {
      for (Node node = 0; node < heap_.objectCount(); node++) {
        if (retention_.bytes(node) == 0) visit(node, unreachable.partOf(node));
      }
    };
    std::vector<int64_t> weights(unreachable.parts().size());
    forEachObject([&](Node node, uint32_t part) { weights[part] += weightOf(heap_.shapeOf(node)); });
    std::map<uint32_t, Histogram> contents;
    forEachObject([&](Node node, uint32_t part) {
      if (isNotable(weights[part])) contents.try_emplace(part, heap_).first->second.add(node);
    });
    std::vector<Finding> findings;
    for (const auto& [index, histogram] : contents) {
      const Unreachable::Part& part = unreachable.parts()[index];
      Finding& finding = findings.emplace_back();
      static_cast<Share&>(finding) = {heap_.typeNameOf(part.top), part.tops, histogram.bytes()};
      finding.path = paths_.toUnreachable(part.top, part.reference);
      finding.contents = histogram.largest(kContentsShown);
    }
    keepLargest(findings, question_.findings);
    return findings;
  }

  Groups instances() {
    Groups groups;
    std::unordered_map<uint64_t, Node> outermost;  // Of each group, the member that the walk is in.
    auto isInstance = [&](Node node) { return node != heap_.graph.root() && isWanted_[heap_.typeOf(node)]; };
    auto enter = [&](Node node) {
      if (!isInstance(node)) return;
      const uint64_t likeness = paths_.likenessOf(node);
      if (outermost.try_emplace(likeness, node).second) return add(groups[likeness], node);
      groups[likeness].count++;
    };
    retention_.walk(heap_.graph.root(), enter, [&](Node node) {
      if (isInstance(node) && outermost.at(paths_.likenessOf(node)) == node) outermost.erase(paths_.likenessOf(node));
    });
    return groups;
  }

  Finding describe(const Group& group) {
    Finding finding;
    static_cast<Share&>(finding) = {heap_.typeNameOf(group.members.front()), group.count, group.growth()};
    Histogram contents(heap_);
    IdleCode idle;
    std::vector<Node>& strings = strings_.emplace_back();
    Node idleTop = kNoNode;
    auto enter = [&](Node node) {
      contents.add(node);
      const bool wantsString = question_.wantsStrings && strings.size() < kStringsShown;
      if (wantsString && heap_.typeNameOf(node) == "java.lang.String") strings.push_back(node);
      if (idleLoaderAt(node) == kNoNode) return;
      note(idle, node);
      if (idleTop == kNoNode) idle.bytes += retention_.bytes(idleTop = node);
    };
    for (const Node member : group.members) {
      retention_.walk(member, enter, [&](Node node) { idleTop = node == idleTop ? kNoNode : idleTop; });
    }
    finding.contents = contents.largest(kContentsShown);
    if (!question_.className && idle.bytes * 2 > group.bytes) {
      describeLoaders(finding, idle);
    } else {
      finding.path = paths_.to(typicalOf(group));
    }
    if (question_.wantsTree) finding.children = branchOf(group, group.bytes / kSmallestBranch, 0).children;
    return finding;
  }

  /// The largest of those members that together retain most by one route.
  Node typicalOf(const Group& group) {
    Groups alike;
    for (const Node member : group.members) add(alike[paths_.likenessOf(member)], member);
    return largest(largestOf(std::move(alike), 1).front().members);
  }

  void note(IdleCode& idle, Node classOrLoader) const {
    idle.loaders.push_back(idleLoaderAt(classOrLoader));
    if (!heap_.shapeOf(classOrLoader).isClass()) return;
    retention_.forEachChild(classOrLoader, [&](Node child) {
      if (idleLoaderAt(child) == kNoNode && retainsLess(idle.largestStatic, child)) idle.largestStatic = child;
    });
  }

  void describeLoaders(Finding& finding, IdleCode& idle) const {
    std::sort(idle.loaders.begin(), idle.loaders.end());
    idle.loaders.erase(std::unique(idle.loaders.begin(), idle.loaders.end()), idle.loaders.end());
    const Node loader = largest(idle.loaders);
    finding.isClassLoader = true;
    finding.name = heap_.typeNameOf(loader);
    finding.count = std::count_if(idle.loaders.begin(), idle.loaders.end(),
                                  [&](Node each) { return heap_.typeOf(each) == heap_.typeOf(loader); });
    finding.path = paths_.to(loader);
    if (idle.largestStatic == kNoNode) return;
    std::vector<Node> points{idle.largestStatic};
    descend(idle.largestStatic, 0, [&](Node node) { points.push_back(node); });
    if (points.size() > 1) points.erase(points.begin());
    const std::vector<std::string> path = paths_.to(largest(points));
    const auto start =
        std::find_if(path.rbegin(), path.rend(), [](const auto& step) { return step.starts_with("static "); });
    if (start != path.rend() && start.base() - 1 != path.begin()) finding.inside.assign(start.base() - 1, path.end());
  }

  Branch branchOf(Group group, int64_t smallest, int depth) const {
    Groups children = childrenOf(group, [&](Node, Node child) { return heap_.typeOf(child); });
    Branch branch{{heap_.typeNameOf(group.members.front()), group.count, group.bytes}};
    for (Group& child : largestOf(std::move(children), SIZE_MAX)) {
      if (child.bytes < smallest || depth == kMaxTreeDepth) break;
      branch.children.push_back(branchOf(std::move(child), smallest, depth + 1));
    }
    return branch;
  }

  /// In one pass over the file.
  void addStrings(std::vector<Finding>& findings) const {
    std::vector<Node> all;
    for (const std::vector<Node>& some : strings_) all.insert(all.end(), some.begin(), some.end());
    const std::unordered_map<Node, std::string> texts = heap_.readStrings(all);
    for (size_t i = 0; i < findings.size(); i++) {
      for (const Node string : strings_[i]) {
        if (texts.contains(string)) findings[i].strings.push_back(texts.at(string));
      }
    }
  }

  const Heap& heap_;
  const Retention& retention_;
  Paths paths_;
  const Question& question_;
  std::vector<bool> isWanted_;              ///< By type, if the question names a class.
  std::vector<std::vector<Node>> strings_;  ///< For each finding.
};

}  // namespace

Report analyse(const Heap& heap, const Question& question, Progress& progress) {
  progress.start("Finding what each object retains");
  const Retention retention(heap);
  progress.start("Finding paths");
  return Analysis(heap, retention, question).report();
}

void writeDominatorTable(const Heap& heap) {
  const Retention retention(heap);
  std::vector<Node> nodes(heap.objectCount());
  std::iota(nodes.begin(), nodes.end(), 0);
  Column<hprof::WideId> ids(heap.graph.size());
  heap.revisit(nodes, [&](Node node, const hprof::Object& object) { ids[node] = object.id; });
  writeOut("id\tdominator\tsize\tretained\tclass\n");
  for (Node above = 0; above < heap.graph.size(); above++) {
    if (retention.bytes(above) == 0) continue;
    retention.forEachChild(above, [&](Node node) {
      writeOut(fmt::format("{:#x}\t{:#x}\t{}\t{}\t{}\n", ids[node], ids[above], heap.shapeOf(node).bytes,
                           retention.bytes(node), oneLine(heap.typeNameOf(node))));
    });
  }
}

}  // namespace siphon::tools
