#include "tools/jheap/heap.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "formats/classfile/descriptor.h"
#include "formats/classfile/modified_utf8.h"
#include "tools/common/error.h"
#include "tools/jheap/id_index.h"

namespace siphon::tools {
namespace {

using hprof::Catalog;
using hprof::HeapTag;
using hprof::Type;
using hprof::WideId;

constexpr size_t kMaxStringUnits = 120;
constexpr size_t kBatchSize = 128;
/// Room that is reserved and never used costs nothing, whereas a column that grows is copied.
constexpr uint64_t kSmallRecordSize = 24;

/// Their classes are never unloaded, and so count as roots.
constexpr std::string_view kPermanentLoaders[] = {
    "jdk.internal.loader.ClassLoaders$AppClassLoader", "jdk.internal.loader.ClassLoaders$PlatformClassLoader",
    "jdk.internal.loader.ClassLoaders$BootClassLoader", "sun.misc.Launcher$AppClassLoader",
    "sun.misc.Launcher$ExtClassLoader"};

bool isPermanentLoader(std::string_view type) {
  return std::find(std::begin(kPermanentLoaders), std::end(kPermanentLoaders), type) != std::end(kPermanentLoaders);
}

/// A dump does not say how large an object is in the heap.
struct ObjectLayout {
  uint64_t header, arrayHeader, reference;

  uint64_t sizeOf(Type type) const { return type == Type::kObject ? reference : hprof::sizeOf(type); }
};

class Loader {
 public:
  Loader(Heap& heap, Progress& progress) : heap_(heap), reader_(*heap.reader), progress_(progress) {}

  void load(std::string_view name, uint64_t fileSize) {
    progress_.startPass("Reading objects");
    index_.emplace(readObjects(fileSize));
    if (heap_.shapeIndexes.empty())
      fail("{} holds no objects: {}", name, heap_.damage.empty() ? "its heap is empty" : heap_.damage);
    typeNamed("java.lang.Class");
    findLayout();
    for (Shape& shape : heap_.shapes) describe(shape);
    progress_.startPass("Reading references");
    readReferences();
    addRoots();
    findRunningLoaders();
  }

 private:
  struct ShapeKey {
    WideId type;
    uint64_t kindAndLength;

    bool operator==(const ShapeKey&) const = default;
    size_t operator()(const ShapeKey& key) const noexcept { return key.type * 1'000'003 + key.kindAndLength; }
  };

  Column<WideId> readObjects(uint64_t fileSize) {
    Column<WideId> ids;
    const size_t expected = std::min<uint64_t>(fileSize / kSmallRecordSize, kWeak);
    ids.reserve(expected);
    heap_.shapeIndexes.reserve(expected);
    std::unordered_map<ShapeKey, uint32_t, ShapeKey> known;
    try {
      while (true) {
        if (ids.size() % Heap::kObjectsPerBookmark == 0) heap_.bookmarks.push_back(reader_.position());
        const std::optional<hprof::Object> object = reader_.next(&catalog_);
        if (!object) break;
        reader_.skipValues();
        const ShapeKey key{object->type, uint64_t{object->length} << 8 | static_cast<uint8_t>(object->kind)};
        const auto [entry, isNew] = known.try_emplace(key, heap_.shapes.size());
        if (isNew) heap_.shapes.push_back({object->kind, object->type, object->length});
        heap_.shapeIndexes.push_back(entry->second);
        ids.push_back(object->id);
        if (ids.size() == kWeak - 2) fail("a dump may have at most {} objects", ids.size());
      }
    } catch (const hprof::Damage& damage) {
      heap_.damage = damage.what();
    }
    return ids;
  }

  const std::string& text(WideId id) {
    const auto [entry, isNew] = heap_.fieldNames.try_emplace(id);
    if (isNew) entry->second = classfile::toStandardUtf8(catalog_.texts[id]);
    return entry->second;
  }

  std::string className(WideId id) {
    const auto found = catalog_.classNames.find(id);
    if (found == catalog_.classNames.end()) return "<unknown class>";
    return sourceName(text(found->second));
  }

  uint32_t typeNamed(const std::string& name) {
    const auto [entry, isNew] = types_.try_emplace(name, heap_.typeNames.size());
    if (isNew) heap_.typeNames.push_back(name);
    return entry->second;
  }

  /// The VM's Unsafe class has the layout of arrays in its constants.
  void findLayout() {
    layout_ = reader_.idSize() == 4 ? ObjectLayout{8, 12, 4} : ObjectLayout{12, 16, 4};
    std::span<const Catalog::Field> classFields;
    for (const auto& [id, type] : catalog_.classes) {
      const std::string name = className(id);
      if (name == "java.lang.Class") classFields = type.fields;
      if (name != "jdk.internal.misc.Unsafe" && name != "sun.misc.Unsafe") continue;
      for (const Catalog::Field& field : type.statics) {
        if (field.value == 0 || field.value > 24) continue;
        if (text(field.name) == "ARRAY_OBJECT_INDEX_SCALE") layout_.reference = field.value;
        if (text(field.name) == "ARRAY_BYTE_BASE_OFFSET") layout_.arrayHeader = field.value;
      }
    }
    if (reader_.idSize() == 8) layout_.header = std::clamp<uint64_t>(layout_.arrayHeader, 12, 20) - 4;
    for (const Catalog::Field& field : classFields) classFieldBytes_ += layout_.sizeOf(field.type);
  }

  const Catalog::Class* findClass(WideId id) const {
    const auto found = catalog_.classes.find(id);
    return found == catalog_.classes.end() ? nullptr : &found->second;
  }

  /// kNoNode for a class that stays for good, or whose loader lies in the missing part of a dump.
  Node unloadingLoaderOf(WideId classId) {
    const Catalog::Class* type = findClass(classId);
    const Node loader = type == nullptr ? kNoNode : index_->find(type->loader);
    if (loader == kNoNode) return kNoNode;
    return isPermanentLoader(className(heap_.shapeOf(loader).typeId)) ? kNoNode : loader;
  }

  void describe(Shape& shape) {
    if (shape.kind == HeapTag::kPrimitiveArray) {
      shape.type = typeNamed(fmt::format("{}[]", classfile::javaName(static_cast<classfile::BasicType>(shape.typeId))));
      shape.bytes = layout_.arrayHeader + shape.length * layout_.sizeOf(static_cast<Type>(shape.typeId));
    } else {
      shape.type = typeNamed(className(shape.typeId));
      shape.loader = unloadingLoaderOf(shape.typeId);
      shape.bytes = shape.isArray() ? layout_.arrayHeader + shape.length * layout_.reference : layout_.header;
      if (shape.isClass()) describeClass(shape, catalog_.classes.at(shape.typeId));
      if (shape.kind == HeapTag::kInstance) describeInstance(shape);
    }
    shape.bytes = (shape.bytes + kObjectAlignment - 1) / kObjectAlignment * kObjectAlignment;
  }

  void describeClass(Shape& shape, const Catalog::Class& type) {
    shape.fields = {{"<loader>", type.loader},
                    {"<super>", type.super},
                    {"<signers>", type.signers},
                    {"<protectionDomain>", type.protectionDomain}};
    shape.bytes += classFieldBytes_;
    for (const Catalog::Field& field : type.statics) {
      shape.bytes += layout_.sizeOf(field.type);
      if (field.type == Type::kObject) shape.fields.push_back({text(field.name), field.value});
    }
  }

  void describeInstance(Shape& shape) {
    uint64_t offset = 0;
    WideId id = shape.typeId;
    for (int depth = 0; depth < kMaxHierarchyDepth && findClass(id) != nullptr; depth++, id = findClass(id)->super) {
      const std::string holder = className(id);
      shape.isLoader |= holder == "java.lang.ClassLoader" && !isPermanentLoader(heap_.typeNames[shape.type]);
      if (holder == "java.lang.ref.SoftReference") shape.keeping = Shape::Keeping::kSoft;
      if (holder == "java.lang.ref.FinalReference") shape.keeping = Shape::Keeping::kFinal;
      for (const Catalog::Field& field : findClass(id)->fields) {
        if (offset + reader_.valueSize(field.type) > shape.length) return;
        const std::string& name = text(field.name);
        const bool isWeak = name == "referent" && holder == "java.lang.ref.Reference";
        if (field.type == Type::kObject) shape.fields.push_back({name, offset, isWeak});
        if (name == "coder" && holder == "java.lang.String") heap_.stringCoderOffset = offset;
        offset += reader_.valueSize(field.type);
        shape.bytes += layout_.sizeOf(field.type);
      }
    }
  }

  void readReferences() {
    Graph& graph = heap_.graph;
    const size_t count = heap_.shapeIndexes.size();
    uint64_t most = catalog_.roots.size();
    for (const uint32_t index : heap_.shapeIndexes) {
      const Shape& shape = heap_.shapes[index];
      most += 2 + (shape.kind == HeapTag::kObjectArray ? shape.length : shape.fields.size());  // Class, and root.
    }
    if (most >= UINT32_MAX) fail("a dump may have at most {} references", UINT32_MAX);
    graph.edges.reserve(most);
    graph.starts.reserve(count + 2);
    reader_.seek(heap_.bookmarks.front());
    for (Node node = 0; node < count; node++) {
      const Shape& shape = heap_.shapeOf(node);
      const std::optional<hprof::Object> object = reader_.next();
      if (!object || object->kind != shape.kind || object->length != shape.length)
        throw hprof::Damage("it has changed");
      addEdges(shape);
      graph.endNode();
    }
    resolveEdges();
  }

  void addEdges(const Shape& shape) {
    const size_t idSize = reader_.idSize();
    if (shape.isClass()) {
      for (const Shape::Field& field : shape.fields) addEdge(field.place);
      return;
    }
    if (shape.kind == HeapTag::kObjectArray) {
      for (uint32_t i = 0; i < shape.length; i++) addEdge(reader_.values().number(idSize));
    } else if (!shape.fields.empty()) {
      const uint8_t* values = reader_.values().take(shape.fields.back().place + idSize);
      for (const Shape::Field& field : shape.fields) addEdge(hprof::decode(values + field.place, idSize), field.isWeak);
    }
    if (shape.loader != kNoNode) addEdge(shape.typeId);
  }

  void addEdge(WideId target, bool isWeak = false) {
    Column<Node>& edges = heap_.graph.edges;
    unresolvedIds_[unresolved_] = target;
    unresolvedEdges_[unresolved_] = edges.size();
    unresolved_ += target != 0 ? 1 : 0;
    edges.push_back(target == 0 ? kNoNode : isWeak ? kWeak : 0);
    if (unresolved_ == kBatchSize) resolveEdges();
  }

  void resolveEdges() {
    index_->findAll(std::span(unresolvedIds_).first(unresolved_));
    for (size_t i = 0; i < unresolved_; i++) heap_.graph.edges[unresolvedEdges_[i]] |= unresolvedIds_[i];
    unresolved_ = 0;
  }

  static Root::Kind kindOf(const Catalog::Root& root) {
    if (root.kind == HeapTag::kThreadRoot) return Root::Kind::kThread;
    if (root.kind == HeapTag::kGlobalRoot) return Root::Kind::kNative;
    if (root.kind == HeapTag::kMonitorRoot) return Root::Kind::kMonitor;
    return root.thread != 0 ? Root::Kind::kLocal : Root::Kind::kVm;
  }

  std::string methodAt(uint32_t traceSerial, uint32_t depth) {
    const std::vector<WideId>& trace = catalog_.traces[traceSerial];
    if (depth >= trace.size()) return "";
    const Catalog::Frame& frame = catalog_.frames[trace[depth]];
    return fmt::format("{}.{}", className(catalog_.classesBySerial[frame.classSerial]), text(frame.method));
  }

  void addRoots() {
    std::vector<Root>& roots = heap_.roots;
    for (const Shape& shape : heap_.shapes) {
      if (shape.isClass() && shape.loader == kNoNode) roots.push_back({index_->find(shape.typeId), Root::Kind::kClass});
    }
    std::unordered_map<uint32_t, Catalog::Root> threads;
    for (const Catalog::Root& root : catalog_.roots) {
      if (root.kind == HeapTag::kThreadRoot) threads.emplace(root.thread, root);
    }
    for (const Catalog::Root& root : catalog_.roots) {
      Root& added = roots.emplace_back(Root{index_->find(root.object), kindOf(root)});
      const auto thread = threads.find(root.thread);
      if (thread == threads.end()) continue;
      added.thread = index_->find(thread->second.object);
      if (added.kind == Root::Kind::kLocal) added.method = methodAt(thread->second.place, root.place);
    }
    std::erase_if(roots, [](const Root& root) { return root.node == kNoNode; });
    std::stable_sort(roots.begin(), roots.end(), [](const Root& a, const Root& b) { return a.kind < b.kind; });
    for (const Root& root : roots) heap_.graph.edges.push_back(root.node);
    if (!heap_.damage.empty()) addOrphans();
    heap_.graph.endNode();
  }

  /// In a partial dump, what holds an object may be missing. These roots are of Kind::kUnknown, and have no Root.
  void addOrphans() {
    Column<Node>& edges = heap_.graph.edges;
    std::vector<bool> isHeld(heap_.shapeIndexes.size());
    for (const Node edge : edges) {
      if (edge != kNoNode) isHeld[edge & ~kWeak] = true;
    }
    for (Node node = 0; node < isHeld.size(); node++) {
      if (!isHeld[node]) edges.push_back(node);
    }
  }

  void findRunningLoaders() {
    std::unordered_set<Node> running;
    for (const auto& [id, frame] : catalog_.frames) {
      Node loader = unloadingLoaderOf(catalog_.classesBySerial[frame.classSerial]);
      while (loader != kNoNode && running.insert(loader).second) loader = heap_.field(loader, "parent");
    }
    heap_.runningLoaders.assign(running.begin(), running.end());
    std::sort(heap_.runningLoaders.begin(), heap_.runningLoaders.end());
  }

  Heap& heap_;
  hprof::Reader& reader_;
  Progress& progress_;
  Catalog catalog_;
  std::optional<IdIndex> index_;
  size_t unresolved_ = 0;  ///< So many of the latest edges wait for their targets' nodes.
  std::array<WideId, kBatchSize> unresolvedIds_{};
  std::array<uint32_t, kBatchSize> unresolvedEdges_{};
  ObjectLayout layout_{};
  uint64_t classFieldBytes_ = 0;  ///< Of the fields of java.lang.Class, whose values a dump leaves out.
  std::unordered_map<std::string, uint32_t> types_;
};

/// A char[] is big-endian like the rest of the dump. A byte[] of UTF-16 has the order of the VM's machine.
std::string decodeString(std::string_view bytes, bool isCharArray, bool isLatin1) {
  std::u16string units;
  const size_t width = isCharArray || !isLatin1 ? 2 : 1;
  for (size_t i = 0; i + width <= bytes.size() && units.size() < kMaxStringUnits; i += width) {
    const auto unit = static_cast<char16_t>(hprof::decode(reinterpret_cast<const uint8_t*>(&bytes[i]), width));
    units += width == 2 && !isCharArray ? __builtin_bswap16(unit) : unit;
  }
  return classfile::toStandardUtf8(classfile::toModifiedUtf8(units)) + (units.size() * width < bytes.size() ? "…" : "");
}

}  // namespace

std::string sourceName(const std::string& internalName) {
  const bool isArray = internalName.starts_with('[') && classfile::isValidFieldDescriptor(internalName);
  return isArray ? classfile::externalTypeName(internalName) : classfile::dottedName(internalName);
}

Heap::Heap(const File& file, std::string_view name, Progress& progress) {
  try {
    const uint64_t size = file.status().st_size;
    reader = std::make_unique<hprof::Reader>(file.descriptor(),
                                             [&progress, size](uint64_t done) { progress.advance(done, size); });
    Loader(*this, progress).load(name, size);
  } catch (const hprof::Damage& cause) {
    if (reader) fail("cannot read {} a second time: {}; wait until it is complete", name, cause.what());
    fail("{} is no HPROF heap dump: {}; jmap -dump:file=<path> <pid> writes one", name, cause.what());
  }
}

Node Heap::field(Node node, std::string_view name) const {
  const std::vector<Shape::Field>& fields = shapeOf(node).fields;
  for (size_t i = fields.size(); i-- > 0;) {  // A subclass may have a field of the same name.
    const Node edge = graph.edgesOf(node)[i];
    if (fields[i].name == name) return edge == kNoNode ? kNoNode : edge & ~kWeak;
  }
  return kNoNode;
}

std::string_view Heap::fieldHolding(Node holder, Node node) const {
  if (holder == graph.root()) return "";
  const std::vector<Shape::Field>& fields = shapeOf(holder).fields;
  for (size_t i = 0; i < fields.size(); i++) {
    if (graph.edgesOf(holder)[i] == node) return fields[i].name;
  }
  return "";
}

void Heap::revisit(const std::vector<Node>& nodes, const std::function<void(Node, const hprof::Object&)>& visit) const {
  Node next = kNoNode;
  for (const Node node : nodes) {
    const Node bookmark = node / kObjectsPerBookmark;
    if (next > node || next / kObjectsPerBookmark != bookmark) {
      reader->seek(bookmarks[bookmark]);
      next = bookmark * kObjectsPerBookmark;
    }
    std::optional<hprof::Object> object;
    for (; next <= node; next++) object = reader->next();
    if (!object || object->kind != shapeOf(node).kind || object->length != shapeOf(node).length) {
      fail("the dump has changed while it was read; wait until it is complete");
    }
    visit(node, *object);
  }
}

std::unordered_map<Node, std::string> Heap::readStrings(const std::vector<Node>& strings) const {
  std::unordered_map<Node, Node> arrays;
  std::vector<Node> wanted;
  for (const Node string : strings) {
    if (string == kNoNode) continue;
    const Node array = shapeOf(string).isArray() ? string : field(string, "value");
    if (array == kNoNode || shapeOf(array).kind != HeapTag::kPrimitiveArray) continue;
    arrays[string] = array;
    wanted.insert(wanted.end(), {string, array});
  }
  std::sort(wanted.begin(), wanted.end());
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  auto isCharArray = [&](Node node) { return shapeOf(node).typeId == static_cast<WideId>(Type::kChar); };
  std::unordered_map<Node, std::string> values;
  revisit(wanted, [&](Node node, const hprof::Object& object) {
    const bool isWide = object.kind == HeapTag::kPrimitiveArray && isCharArray(node);
    const size_t size = std::min(size_t{object.length} * (isWide ? 2 : 1), 2 * kMaxStringUnits + 2);
    values[node].assign(reinterpret_cast<const char*>(reader->values().take(size)), size);
  });
  std::unordered_map<Node, std::string> texts;
  for (const auto& [string, array] : arrays) {
    const bool isLatin1 = stringCoderOffset >= values[string].size() || values[string][stringCoderOffset] == 0;
    texts[string] = decodeString(values[array], isCharArray(array), isLatin1);
  }
  return texts;
}

}  // namespace siphon::tools
