// Fields and methods, from their entries in the class file.
#include <algorithm>

#include "vm/code/stubs.h"
#include "vm/runtime/loader/class_building.h"
#include "vm/runtime/loader/known_classes.h"

namespace siphon {
namespace {

using classfile::Annotation;
using classfile::Annotations;
using classfile::Attribute;

constexpr std::string_view kContended = "Ljdk/internal/vm/annotation/Contended;";

void describe(Member& member, Class& holder, std::string_view name, std::string_view descriptor) {
  member.nameText = name.data();
  member.nameLength = name.size();
  member.descriptorText = descriptor.data();
  member.descriptorLength = descriptor.size();
  member.hash = memberHash(name, descriptor);
  member.holder = &holder;
}

void applyAnnotation(Method& method, std::string_view name) {
  method.isCallerSensitive |= name == "Ljdk/internal/reflect/CallerSensitive;";
  method.isHidden |= name == "Ljdk/internal/vm/annotation/Hidden;";
  method.isLambdaForm |= name == "Ljava/lang/invoke/LambdaForm$Compiled;";
  method.forceInline |= name == "Ljdk/internal/vm/annotation/ForceInline;";
  method.dontInline |= name == "Ljdk/internal/vm/annotation/DontInline;";
  method.isScoped |= name == "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;";
}

void applyAnnotation(Field& field, std::string_view name) {
  field.isStable |= name == "Ljdk/internal/vm/annotation/Stable;";
  field.isContended |= name == kContended;
}

class MemberReader {
 public:
  MemberReader(Class& type, const classfile::ClassFile& file, const MemberOptions& options)
      : type_(type), file_(file), options_(options) {}

  void readFields() {
    const auto isInjectedHere = [&](const KnownField& row) { return row.owner == options_.knownAs; };
    const std::span<const KnownField> rows = options_.knownAs ? injectedFields() : std::span<const KnownField>();
    type_.fields =
        type_.unit->makeArray<Field>(file_.fields.size() + std::count_if(rows.begin(), rows.end(), isInjectedHere));
    Field* next = type_.fields.data();
    for (const classfile::Member& entry : file_.fields) readField(*next++, entry);
    for (const KnownField& row : rows) {
      if (isInjectedHere(row)) inject(*next++, row);
    }
  }

  void readMethods() {
    type_.methods = type_.unit->makeArray<Method>(file_.methods.size());
    Method* next = type_.methods.data();
    for (const classfile::Member& entry : file_.methods) readMethod(*next++, entry);
  }

  /// A class that is @Contended as a whole, and singles out no fields, is one group of them.
  void readClassAnnotations() {
    if (!options_.obeysVmAnnotations) return;
    for (const Attribute& attribute : file_.attributes) {
      if (type_.constants.utf8(attribute.nameIndex) != "RuntimeVisibleAnnotations") continue;
      for (const Annotation& annotation : attribute.as<Annotations>()) {
        if (annotation.typeName(type_.constants) != kContended) continue;
        if (std::ranges::any_of(type_.fields, [](const Field& field) { return field.isContended; })) return;
        for (Field& field : type_.fields) field.isContended = true;
      }
    }
  }

 private:
  uint32_t offsetOf(const uint8_t* position) const { return position - file_.bytes.data(); }

  void readMember(Member& member, const classfile::Member& entry, uint16_t flagMask) {
    constexpr uint32_t kBytesBeforeAttributes = 8;
    describe(member, type_, type_.constants.utf8(entry.nameIndex), type_.constants.utf8(entry.descriptorIndex));
    member.infoOffset = offsetOf(entry.attributes.bytes().data()) - kBytesBeforeAttributes;
    member.accessFlags = entry.flags.bits & flagMask;
  }

  template <typename T>
  void readAnnotations(T& member, const Attribute& attribute) {
    if (!options_.obeysVmAnnotations) return;
    for (const Annotation& annotation : attribute.as<Annotations>()) {
      applyAnnotation(member, annotation.typeName(type_.constants));
    }
  }

  void readField(Field& field, const classfile::Member& entry) {
    readMember(field, entry, classfile::kFieldFlagMask);
    field.type = classfile::basicTypeOf(field.descriptor());
    for (const Attribute& attribute : entry.attributes) {
      const std::string_view name = type_.constants.utf8(attribute.nameIndex);
      if (name == "ConstantValue") field.hasConstantValue = field.isStatic();
      if (name == "RuntimeVisibleAnnotations") readAnnotations(field, attribute);
    }
  }

  void inject(Field& field, const KnownField& row) {
    describe(field, type_, row.name, row.descriptor);
    field.accessFlags = classfile::kAccPrivate | classfile::kAccSynthetic;
    field.type = classfile::basicTypeOf(row.descriptor);
    field.isInjected = true;
  }

  void readMethod(Method& method, const classfile::Member& entry) {
    readMember(method, entry, classfile::kMethodFlagMask);
    // JVMS 4.6: the other flags of an initialiser are ignored, and an old one need not say that it is static.
    if (method.isClassInitializer()) method.accessFlags = classfile::kAccStatic;
    readSignature(method);
    method.kind = method.isNative() ? MethodKind::kNative : MethodKind::kAbstract;
    method.vtableIndex = Method::kNoVtableIndex;
    method.isHidden = type_.isHidden;
    method.entry.store(stubs.firstCall, std::memory_order_relaxed);
    for (const Attribute& attribute : entry.attributes) {
      const std::string_view name = type_.constants.utf8(attribute.nameIndex);
      if (name == "Code") readCode(method, attribute.data.data());
      if (name == "RuntimeVisibleAnnotations") readAnnotations(method, attribute);
    }
  }

  static void readSignature(Method& method) {
    int slots = method.isStatic() ? 0 : 1;
    auto parameter = classfile::MethodDescriptor(method.descriptor()).begin();
    for (; parameter != nullptr; ++parameter) slots += classfile::slotCount((*parameter).type);
    method.argumentSlots = slots;
    method.maxLocals = slots;
    method.returnType = parameter.result().type;
  }

  /// Reads only the front of the attribute: its line numbers and stack maps are not needed yet.
  void readCode(Method& method, const uint8_t* attribute) {
    method.kind = MethodKind::kBytecode;
    method.maxStack = classfile::readU2(attribute);
    method.maxLocals = classfile::readU2(attribute + 2);
    method.codeLength = classfile::readU4(attribute + 4);
    method.bytecodes = type_.bytes.data() + offsetOf(attribute + 8);
    method.handlerCount = classfile::readU2(method.bytecodes + method.codeLength);
  }

  Class& type_;
  const classfile::ClassFile& file_;
  const MemberOptions& options_;
};

}  // namespace

void readMembers(Class& type, const classfile::ClassFile& file, const MemberOptions& options) {
  MemberReader reader(type, file, options);
  reader.readFields();
  reader.readMethods();
  reader.readClassAnnotations();
  type.indexMembers();
}

}  // namespace siphon
