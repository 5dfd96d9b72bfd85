// A dump in memory: who refers to whom, and what each object is. Values stay in the file.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/hprof/reader.h"
#include "tools/common/file.h"
#include "tools/jheap/graph.h"
#include "tools/jheap/progress.h"

namespace siphon::tools {

inline constexpr uint64_t kObjectAlignment = 8;
/// Ends a walk up a hierarchy that a damaged dump has made circular.
inline constexpr int kMaxHierarchyDepth = 256;

/// "java/lang/String" gives "java.lang.String", and "[B" gives "byte[]".
std::string sourceName(const std::string& internalName);

/// What objects of one class and length share. Each class object has a shape of its own.
struct Shape {
  struct Field {
    std::string_view name;
    uint64_t place;  ///< The offset among an instance's values, or the id in a static field.
    bool isWeak = false;
  };

  /// For how long a reference object keeps its referent: not at all, until memory is short, or until it is finalized.
  enum class Keeping : uint8_t { kNone, kSoft, kFinal };

  bool isClass() const { return kind == hprof::HeapTag::kClass; }
  bool isArray() const { return kind == hprof::HeapTag::kObjectArray || kind == hprof::HeapTag::kPrimitiveArray; }

  hprof::HeapTag kind;
  hprof::WideId typeId;
  uint32_t length;
  uint32_t type = 0;   ///< Indexes Heap::typeNames. For a class object, the class that it stands for.
  uint64_t bytes = 0;  ///< In the VM's heap.
  /// Of the class, if it can be unloaded. Then an edge to the class follows those of the fields or elements.
  Node loader = kNoNode;
  bool isLoader = false;  ///< Of an instance: it is a class loader whose classes can be unloaded.
  Keeping keeping = Keeping::kNone;
  std::vector<Field> fields{};  ///< The references of an instance or class, in the order of its edges.
};

struct Root {
  /// The first two last, so a path from them says more than one from the others.
  enum class Kind : uint8_t { kClass, kThread, kLocal, kNative, kMonitor, kVm, kUnknown };

  Node node;
  Kind kind;
  Node thread = kNoNode;
  std::string method{};
};

struct Heap {
  /// Reads the file twice. Fails if it is no dump, or has no objects.
  Heap(const File& file, std::string_view name, Progress& progress);

  Node objectCount() const { return graph.root(); }
  const Shape& shapeOf(Node node) const { return shapes[shapeIndexes[node]]; }
  /// What getClass() would say. Classes of one name are one type, whatever their loaders.
  static uint32_t typeOf(const Shape& shape) { return shape.isClass() ? kClassType : shape.type; }
  uint32_t typeOf(Node node) const { return typeOf(shapeOf(node)); }
  const std::string& typeNameOf(Node node) const { return typeNames[typeOf(node)]; }
  /// Also a weak one. kNoNode if it is null or there is none.
  Node field(Node node, std::string_view name) const;
  /// The name of a field of `holder` that refers to the object, or an empty one.
  std::string_view fieldHolding(Node holder, Node node) const;

  /// Goes back to the file for some objects, in ascending order.
  void revisit(const std::vector<Node>& nodes, const std::function<void(Node, const hprof::Object&)>& visit) const;
  /// The start of each java.lang.String, or JDK 8's char[] of a thread's name. Other nodes get no entry.
  std::unordered_map<Node, std::string> readStrings(const std::vector<Node>& strings) const;

  static constexpr uint32_t kClassType = 0;
  static constexpr Node kObjectsPerBookmark = 64;

  std::unique_ptr<hprof::Reader> reader;
  std::vector<hprof::Reader::Position> bookmarks;
  std::string damage;  ///< Why the rest of the file could not be read; empty if all could.

  Graph graph;
  Column<uint32_t> shapeIndexes;
  std::vector<Shape> shapes;
  std::vector<std::string> typeNames;
  std::unordered_map<hprof::WideId, std::string> fieldNames;
  std::vector<Root> roots;           ///< By kind.
  std::vector<Node> runningLoaders;  ///< Those with a method on some stack, and their parents. Sorted.
  uint32_t stringCoderOffset = UINT32_MAX;
};

}  // namespace siphon::tools
