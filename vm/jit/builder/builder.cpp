#include "vm/jit/builder/builder.h"

#include "vm/jit/builder/parser.h"

namespace siphon::jit {
namespace {

Node* addParameter(Graph& graph, Type type, int slot) {
  Node* parameter = graph.newPhi(graph.entry(), type, {});
  parameter->op = Op::kParameter;
  parameter->immediate = slot;
  return parameter;
}

Vector<Node*> addParameters(Graph& graph, Method& method) {
  Vector<Node*> parameters;
  int slot = 0;
  if (!method.isStatic()) {
    Node* self = parameters.emplace_back(addParameter(graph, Type::kRef, slot++));
    self->refType = RefType::instanceOf(*method.holder);
    self->refType.isNonNull = true;
  }
  for (auto [type, descriptor] : classfile::MethodDescriptor(method.descriptor())) {
    Node* parameter = parameters.emplace_back(addParameter(graph, typeOf(type), slot));
    if (type == BasicType::kReference) parameter->refType = graph.queries.declaredType(*method.holder, descriptor);
    slot += classfile::slotCount(type);
  }
  return parameters;
}

void endPaths(Writer& out, const Paths& paths, Op op) {
  for (const Path& path : paths) {
    out.resume(path.block);
    out.append(out.graph.newNode(op, Type::kVoid, std::span(&path.value, path.value != nullptr ? 1 : 0)));
  }
}

}  // namespace

const BytecodeGraph& Build::bytecodesOf(Method& method) {
  for (auto [owner, bytecodes] : analysed_) {
    if (owner == &method) return *bytecodes;
  }
  return *analysed_.emplace_back(&method, make<BytecodeGraph>(method, CompiledMethod::kNotOsr)).second;
}

const char* buildGraph(Graph& graph, const Request& request) {
  Method& method = *request.method;
  graph.queries.use(method);
  BytecodeGraph bytecodes(method, request.osrBci);
  if (bytecodes.obstacle() != nullptr) return bytecodes.obstacle();

  Build build(graph, request);
  build.out.enter(graph.newBlock(1));
  Parser parser(build, method, bytecodes, nullptr, nullptr);
  if (request.isOsr()) {
    parser.parseFromLoop(addParameter(graph, Type::kLong, 0));
  } else {
    parser.parse(addParameters(graph, method));
  }
  if (build.obstacle != nullptr) return build.obstacle;
  endPaths(build.out, parser.returns, Op::kReturn);
  endPaths(build.out, parser.throws, Op::kThrow);
  graph.analyze();
  return nullptr;
}

}  // namespace siphon::jit
