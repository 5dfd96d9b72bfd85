#include <fmt/core.h>

#include "vm/jit/builder/intrinsics.h"

// The arguments are the Unsafe itself, an object or null, an offset, and then the values.
namespace siphon::jit {
namespace {

constexpr std::string_view kUnsafe = "jdk/internal/misc/Unsafe";

enum Ordering : uint8_t { kPlain, kAcquireOrRelease, kVolatile };

/// The instance field that the access is known to reach, or null.
const Field* fieldAt(const IntrinsicCall& call) {
  RefType type = call.out.typeOf(call.argument(1));
  if (!type.isNonNull || !call.argument(2)->isConstant()) return nullptr;
  for (const Class* holder = type.bound; holder != nullptr; holder = holder->super) {
    for (const Field& field : holder->fields) {
      if (!field.isStatic() && field.offset == call.argument(2)->immediate && field.type == call.row.type)
        return &field;
    }
  }
  return nullptr;
}

bool access(IntrinsicCall& call) {
  Node* stored = call.arguments().size() == 4 ? call.argument(3) : nullptr;
  // The processor orders all else by itself. The compiler moves no store, but drops some unless a fence follows them.
  if (stored != nullptr && call.row.variant == kAcquireOrRelease) call.out.add(Op::kFence, Type::kVoid);
  bool isVolatile = call.row.variant == kVolatile || (call.row.variant == kAcquireOrRelease && stored == nullptr);
  const Field* field = fieldAt(call);
  Node* value = field != nullptr
                    ? call.accessField(*field, call.argument(1), stored, isVolatile)
                    : call.accessRaw(call.row.type, call.argument(1), call.argument(2), stored, isVolatile);
  if (stored == nullptr && call.row.type == BasicType::kBoolean) {
    value = call.out.materialize({Cond::kNotEqual, value, call.graph.intConstant(0)});
  }
  return call.returns(value);
}

Node* addAtomic(IntrinsicCall& call, Op op) {
  Node* node = call.graph.newNode(op, typeOf(call.row.type), call.arguments().subspan(1));
  node->access = call.row.type;
  return call.out.add(node);
}

template <Op kOp>
bool atomic(IntrinsicCall& call) {
  return call.returns(addAtomic(call, kOp));
}

bool compareAndSet(IntrinsicCall& call) {
  return call.returns(call.out.materialize({Cond::kEqual, addAtomic(call, Op::kCompareAndSwap), call.argument(3)}));
}

bool fence(IntrinsicCall& call) {
  call.out.add(Op::kFence, Type::kVoid)->immediate = call.row.variant;
  return true;
}

bool allocateInstance(IntrinsicCall& call) {
  Writer& out = call.out;
  call.requireNotNull(call.argument(1));
  Node* type = out.add(Op::kClassOfMirror, Type::kInt, {call.argument(1)});
  auto requireThat = [&](Node* value, auto wanted) {
    call.require({Cond::kEqual, value, call.graph.intConstant(static_cast<int>(wanted))});
  };
  if (!type->isAddress() || !call.graph.queries.isInitialized(type->asClass())) {
    Node* state = call.loadChangingMetadata(type, offsetof(Class, state), BasicType::kByte, true);
    call.require({Cond::kEqual, state, call.graph.intConstant(static_cast<int>(ClassState::kInitialized))}, 0.005F);
  }
  // Interfaces, arrays and primitive types are abstract too.
  requireThat(out.binary(Op::kAnd, out.loadMetadata(type, offsetof(Class, accessFlags), BasicType::kChar),
                         classfile::kAccAbstract),
              0);
  requireThat(out.loadMetadata(type, offsetof(Class, objectKind), BasicType::kByte), ObjectKind::kInstance);
  return call.returns(call.allocate(type));
}

void addRowsOfType(IntrinsicTable& table, BasicType type, std::string_view name) {
  std::string value =
      type == BasicType::kReference ? "Ljava/lang/Object;" : std::string(1, classfile::descriptorChar(type));
  auto add = [&](std::string_view verb, std::string_view suffix, int values, std::string_view result,
                 IntrinsicBody body, int variant = 0) {
    std::string descriptor = "(Ljava/lang/Object;J";
    for (int i = 0; i < values; i++) descriptor += value;
    table.push_back({kUnsafe, fmt::format("{}{}{}", verb, name, suffix), fmt::format("{}){}", descriptor, result), body,
                     variant, type});
  };
  add("get", "", 0, value, access, kPlain);
  add("put", "", 1, "V", access, kPlain);
  add("get", "Volatile", 0, value, access, kVolatile);
  add("put", "Volatile", 1, "V", access, kVolatile);
  add("put", "Release", 1, "V", access, kAcquireOrRelease);
  add("put", "Opaque", 1, "V", access, kAcquireOrRelease);
  bool isInteger = type == BasicType::kInt || type == BasicType::kLong;
  if (isInteger || type == BasicType::kChar || type == BasicType::kShort) {
    add("get", "Unaligned", 0, value, access, kPlain);
    add("put", "Unaligned", 1, "V", access, kPlain);
  }
  if (isInteger || type == BasicType::kReference) {
    add("compareAndSet", "", 2, "Z", compareAndSet);
    add("compareAndExchange", "", 2, value, atomic<Op::kCompareAndSwap>);
    add("getAndSet", "", 1, value, atomic<Op::kAtomicSwap>);
  }
  if (isInteger) add("getAndAdd", "", 1, value, atomic<Op::kAtomicAdd>);
}

}  // namespace

void addUnsafeIntrinsics(IntrinsicTable& table) {
#define SIPHON_UNSAFE_ROWS(name, ...) addRowsOfType(table, BasicType::k##name, #name);
  SIPHON_PRIMITIVE_TYPES(SIPHON_UNSAFE_ROWS)
  SIPHON_UNSAFE_ROWS(Reference)
#undef SIPHON_UNSAFE_ROWS
  table.insert(table.end(),
               {
                   {kUnsafe, "loadFence", "()V", fence, 0},
                   {kUnsafe, "storeFence", "()V", fence, 0},
                   {kUnsafe, "fullFence", "()V", fence, 1},
                   {kUnsafe, "allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;", allocateInstance},
               });
}

}  // namespace siphon::jit
