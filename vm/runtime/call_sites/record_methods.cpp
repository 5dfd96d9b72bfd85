// ObjectMethods.bootstrap: a record's equals, hashCode and toString, visiting components in the library's order.
#include "vm/object/java_string.h"
#include "vm/runtime/boxing.h"
#include "vm/runtime/call_sites/site_linking.h"
#include "vm/runtime/java_call.h"

namespace siphon {
namespace {

using classfile::Opcode;
using classfile::Tag;

constexpr uint32_t kFirstGetter = 2;
constexpr size_t kMaxComponents = 254;
constexpr int kMaxLocals = 2;
constexpr int kMaxStack = 4;
constexpr std::string_view kObjects = "java/util/Objects";
constexpr std::string_view kBuilder = "java/lang/StringBuilder";

struct Component {
  const Field& field;
  /// The class whose static methods compare and hash it.
  std::string_view helper;
  std::string_view erasedDescriptor;
};

class RecordMethodWriter {
 public:
  RecordMethodWriter(CodeWriter& code, const std::vector<Component>& components)
      : code_(code), components_(components) {}

  void writeEquals(std::string_view recordName) {
    code_.load(BasicType::kReference, 0);
    code_.load(BasicType::kReference, 1);
    code_.returnUnless(Opcode::kIfAcmpne, true);
    code_.load(BasicType::kReference, 1);
    code_.classOp(Opcode::kInstanceof, recordName);
    code_.returnUnless(Opcode::kIfne, false);
    code_.load(BasicType::kReference, 1);
    code_.classOp(Opcode::kCheckcast, recordName);
    code_.store(BasicType::kReference, 1);
    for (auto component = components_.rbegin(); component != components_.rend(); ++component) {
      read(*component, 0);
      read(*component, 1);
      code_.returnUnless(compare(*component), false);
    }
    code_.op(Opcode::kIconst1);
  }

  void writeHashCode() {
    constexpr int16_t kFactor = 31;
    code_.op(Opcode::kIconst0);
    for (const Component& component : components_) {
      code_.pushInt(kFactor);
      code_.op(Opcode::kImul);
      read(component, 0);
      code_.invoke(Opcode::kInvokestatic, component.helper, "hashCode",
                   fmt::format("({})I", component.erasedDescriptor));
      code_.op(Opcode::kIadd);
    }
  }

  void writeToString(std::string_view simpleName) {
    code_.classOp(Opcode::kNew, kBuilder);
    code_.op(Opcode::kDup);
    code_.invoke(Opcode::kInvokespecial, kBuilder, "<init>", "()V");
    std::string text = fmt::format("{}[", simpleName);
    for (const Component& component : components_) {
      appendText(text.append(component.field.name()).append("="));
      read(component, 0);
      appendValue(component.field.type);
      text = ", ";
    }
    appendText(components_.empty() ? text + "]" : "]");
    code_.invoke(Opcode::kInvokevirtual, kBuilder, "toString", "()Ljava/lang/String;");
  }

 private:
  void read(const Component& component, int slot) {
    const Field& field = component.field;
    code_.load(BasicType::kReference, slot);
    code_.fieldOp(Opcode::kGetfield, field.holder->name, field.name(), field.descriptor());
  }

  /// Gives the branch that is taken if the two values on the stack are equal.
  Opcode compare(const Component& component) {
    const BasicType type = stackType(component.field.type);
    if (type == BasicType::kInt) return Opcode::kIfIcmpeq;
    if (type == BasicType::kReference) {
      code_.invoke(Opcode::kInvokestatic, kObjects, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
      return Opcode::kIfne;
    }
    if (type == BasicType::kLong) {
      code_.op(Opcode::kLcmp);
    } else {
      code_.invoke(Opcode::kInvokestatic, component.helper, "compare",
                   fmt::format("({0}{0})I", component.erasedDescriptor));
    }
    return Opcode::kIfeq;
  }

  void append(std::string_view descriptor) {
    code_.invoke(Opcode::kInvokevirtual, kBuilder, "append", fmt::format("({})L{};", descriptor, kBuilder));
  }

  void appendText(std::string_view text) {
    code_.pushString(text);
    append("Ljava/lang/String;");
  }

  void appendValue(BasicType type) {
    if (type == BasicType::kReference) {
      code_.invoke(Opcode::kInvokestatic, kObjects, "toString", "(Ljava/lang/Object;)Ljava/lang/String;");
      append("Ljava/lang/String;");
    } else {
      append(std::string(1, type == BasicType::kByte || type == BasicType::kShort ? 'I' : descriptorChar(type)));
    }
  }

  CodeWriter& code_;
  const std::vector<Component>& components_;
};

/// Null unless the argument reads an instance field of the calling class.
const Field* fieldOfGetter(const DynamicSite& site, uint32_t argument) {
  if (!site.has(argument, Tag::kMethodHandle)) return nullptr;
  const classfile::MethodHandleRef getter = site.from.constants.methodHandle(site.arguments[argument]);
  const classfile::MemberRef member = site.from.constants.memberRef(getter.memberIndex);
  if (getter.kind != classfile::ReferenceKind::kGetField || member.className != site.from.name) return nullptr;
  const Field* field = site.from.findField(member.name, member.descriptor);
  return field != nullptr && !field->isStatic() ? field : nullptr;
}

bool isAboutCaller(const DynamicSite& site) {
  return site.from.isRecord && !site.from.isHidden && site.has(0, Tag::kClass) && site.has(1, Tag::kString) &&
         site.from.constants.className(site.arguments[0]) == site.from.name &&
         site.arguments.size() <= kFirstGetter + kMaxComponents;
}

}  // namespace

Result<const CallTarget*> linkRecordMethod(Thread& thread, const DynamicSite& site) {
  if (!isAboutCaller(site)) return nullptr;
  std::vector<Component> components;
  std::string names;
  for (uint32_t i = kFirstGetter; i < site.arguments.size(); i++) {
    const Field* field = fieldOfGetter(site, i);
    if (field == nullptr) return nullptr;
    if (isPrimitive(field->type)) {
      components.push_back({*field, SIPHON_TRY(loadKnown(thread, boxClassOf(field->type)))->name, field->descriptor()});
    } else {
      components.push_back({*field, kObjects, "Ljava/lang/Object;"});
    }
    names.append(names.empty() ? "" : ";").append(field->name());
  }
  if (names != site.from.constants.string(site.arguments[1])) return nullptr;

  const std::string_view record = site.from.name;
  ClassWriter writer(fmt::format("{}$$Record", record));
  CodeWriter code(writer, kMaxLocals, kMaxStack);
  RecordMethodWriter method(code, components);
  if (site.name == "equals" && site.descriptor == fmt::format("(L{};Ljava/lang/Object;)Z", record)) {
    method.writeEquals(record);
  } else if (site.name == "hashCode" && site.descriptor == fmt::format("(L{};)I", record)) {
    method.writeHashCode();
  } else if (site.name == "toString" && site.descriptor == fmt::format("(L{};)Ljava/lang/String;", record)) {
    const Value name =
        SIPHON_TRY(callVirtual(thread, site.from.mirrorHandle(), "getSimpleName", "()Ljava/lang/String;"));
    method.writeToString(static_cast<const String*>(name.asObject())->toModifiedUtf8());
  } else {
    return nullptr;
  }
  code.returnValue(classfile::MethodDescriptor(site.descriptor).returnType());
  writer.addMethod(kSiteMethodFlags, kSiteMethodName, site.descriptor, code);
  return siteMethodOf(*SIPHON_TRY(defineSiteClass(thread, writer, site.from, site.from)));
}

}  // namespace siphon
