// LambdaMetafactory. The class has the shape of the library's: a field for each captured value, and methods that
// forward to the implementation. As it is not verified, every conversion is checked here, at least as strictly as the
// library checks it.
#include <algorithm>
#include <atomic>

#include "vm/object/mirror.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/boxing.h"
#include "vm/runtime/call_sites/site_linking.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/method_handles.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/vm_options.h"

namespace siphon {
namespace {

using classfile::MethodDescriptor;
using classfile::Opcode;
using classfile::ReferenceKind;
using classfile::Tag;

// The flags of altMetafactory.
constexpr int32_t kSerializable = 1;
constexpr int32_t kHasMarkers = 2;
constexpr int32_t kHasBridges = 4;

constexpr uint32_t kBasicArguments = 3;
constexpr int kMaxSlots = 200;
/// Beyond the slots of the arguments: for a new object and its copy, or to build the serial form.
constexpr int kSpareStack = 16;

constinit LibraryClass objectsClass("java/util/Objects");

/// The method that a lambda runs, as its method handle would show it.
struct Implementation {
  Class* owner = nullptr;
  Method* method = nullptr;
  ReferenceKind kind{};
  /// A receiver is the first parameter, and a constructor's result is its class.
  Signature type;
};

struct Lambda {
  explicit Lambda(const DynamicSite& linked) : site(linked) {}

  const DynamicSite& site;
  /// The interface method's descriptor, and then those of its bridges.
  std::vector<std::string_view> descriptors;
  std::vector<Class*> interfaces;
  bool isSerializable = false;
  Signature factory;
  /// The types that the interface method has at this site.
  Signature dynamic;
  Implementation implementation;

  std::string_view dynamicDescriptor() const { return site.from.constants.methodType(site.arguments[2]); }
};

bool isVoid(const Class& type) { return &type == &primitiveClass(BasicType::kVoid); }
BasicType basicTypeOf(const Class& type) { return type.isPrimitive ? type.elementType : BasicType::kReference; }
bool widens(BasicType from, BasicType to) { return widen({from, {}}, to).has_value(); }

bool isAssignable(const Class& from, const Class& to) {
  return &from == &to || (!from.isPrimitive && !to.isPrimitive && from.isSubtypeOf(to));
}

Opcode invocationOf(const Implementation& implementation) {
  if (implementation.method->isStatic()) return Opcode::kInvokestatic;
  if (implementation.method->isConstructor()) return Opcode::kInvokespecial;
  return implementation.owner->isInterface() ? Opcode::kInvokeinterface : Opcode::kInvokevirtual;
}

/// False where only a method handle could make the call, or the library would bind the caller.
Result<bool> resolveImplementation(Thread& thread, Lambda& lambda) {
  Class& from = lambda.site.from;
  const classfile::MethodHandleRef handle = from.constants.methodHandle(lambda.site.arguments[1]);
  const classfile::MemberRef member = from.constants.memberRef(handle.memberIndex);
  const Tag tag = from.constants.tag(handle.memberIndex);
  if (tag == Tag::kFieldref) return false;
  Class& owner = *SIPHON_TRY(resolveClass(thread, from, member.classIndex));
  if (owner.isArray() || owner.isInterface() != (tag == Tag::kInterfaceMethodref)) return false;
  if (isSignaturePolymorphic(owner, member.name)) return false;
  Signature type = SIPHON_TRY(resolveSignature(thread, from, member.descriptor));
  SIPHON_TRY(linkClass(thread, owner));
  Method& method =
      *SIPHON_TRY(resolveCall(thread, {&from, owner, member.name, member.descriptor}, invokeKindOf(handle.kind)))
           ->method;
  if (method.isCallerSensitive || (method.isProtected() && !inSameRuntimePackage(from, *method.holder))) return false;
  if (handle.kind == ReferenceKind::kInvokeSpecial && (!method.isPrivate() || &owner != &from)) return false;

  if (method.isConstructor()) {
    type.result = &owner;
  } else if (!method.isStatic()) {
    type.parameters.insert(type.parameters.begin(), &owner);
  }
  lambda.implementation = {&owner, &method, handle.kind, std::move(type)};
  return true;
}

bool capturesFit(const Lambda& lambda) {
  const std::vector<Class*>& captured = lambda.factory.parameters;
  const std::vector<Class*>& wanted = lambda.implementation.type.parameters;
  if (wanted.size() != captured.size() + lambda.dynamic.parameters.size()) return false;
  const Method& method = *lambda.implementation.method;
  if (method.argumentSlots > kMaxSlots) return false;
  if (method.isStatic() || method.isConstructor()) return std::equal(captured.begin(), captured.end(), wanted.begin());
  if (captured.empty()) return isAssignable(*lambda.dynamic.parameters[0], *wanted[0]);
  return isAssignable(*captured[0], *wanted[0]) && std::equal(captured.begin() + 1, captured.end(), wanted.begin() + 1);
}

class LambdaWriter {
 public:
  LambdaWriter(Thread& thread, const Lambda& lambda, ClassWriter& writer)
      : thread_(thread), lambda_(lambda), writer_(writer) {
    for (const auto [type, descriptor] : MethodDescriptor(lambda.site.descriptor)) {
      captures_.push_back({fmt::format("arg${}", captures_.size() + 1), descriptor, type, capturedSlots_});
      capturedSlots_ += slotCount(type);
    }
    const std::string_view factory = lambda.site.descriptor;
    constructor_ =
        fmt::format("{}V", factory.substr(0, factory.size() - MethodDescriptor(factory).result().text.size()));
  }

  /// False if some type does not convert.
  Result<bool> write() {
    for (const Class* interface : lambda_.interfaces) writer_.addInterface(interface->name);
    writeConstructor();
    for (const std::string_view descriptor : lambda_.descriptors) {
      if (!SIPHON_TRY(writeForwarder(descriptor))) return false;
    }
    if (lambda_.isSerializable) SIPHON_TRY(writeSerialForm());
    if (!captures_.empty()) writeFactory();
    return true;
  }

 private:
  struct Capture {
    std::string name;
    std::string_view descriptor;
    BasicType type;
    int slot;
  };

  void writeConstructor() {
    CodeWriter code(writer_, 1 + capturedSlots_, 3);
    code.load(BasicType::kReference, 0);
    code.invoke(Opcode::kInvokespecial, "java/lang/Object", "<init>", "()V");
    for (const Capture& capture : captures_) {
      writer_.addField(classfile::kAccPrivate | classfile::kAccFinal, capture.name, capture.descriptor);
      code.load(BasicType::kReference, 0);
      code.load(capture.type, 1 + capture.slot);
      code.fieldOp(Opcode::kPutfield, writer_.name(), capture.name, capture.descriptor);
    }
    code.returnValue(BasicType::kVoid);
    writer_.addMethod(classfile::kAccPrivate, "<init>", constructor_, code);
  }

  void writeFactory() {
    CodeWriter code(writer_, capturedSlots_, 2 + capturedSlots_);
    code.classOp(Opcode::kNew, writer_.name());
    code.op(Opcode::kDup);
    for (const Capture& capture : captures_) code.load(capture.type, capture.slot);
    code.invoke(Opcode::kInvokespecial, writer_.name(), "<init>", constructor_);
    code.returnValue(BasicType::kReference);
    writer_.addMethod(kSiteMethodFlags, kSiteMethodName, lambda_.site.descriptor, code);
  }

  void read(CodeWriter& code, const Capture& capture) {
    code.load(BasicType::kReference, 0);
    code.fieldOp(Opcode::kGetfield, writer_.name(), capture.name, capture.descriptor);
  }

  Result<bool> writeForwarder(std::string_view descriptor) {
    const Signature declared = SIPHON_TRY(resolveSignature(thread_, lambda_.site.from, descriptor));
    const Implementation& implementation = lambda_.implementation;
    const Method& method = *implementation.method;
    const int slots = 1 + MethodDescriptor(descriptor).parameterSlots();
    if (declared.parameters.size() != lambda_.dynamic.parameters.size() || slots > kMaxSlots) return false;

    CodeWriter code(writer_, slots, method.argumentSlots + 3);
    if (method.isConstructor()) {
      code.classOp(Opcode::kNew, implementation.owner->name);
      code.op(Opcode::kDup);
    }
    for (const Capture& capture : captures_) read(code, capture);
    int slot = 1;
    for (size_t i = 0; i < declared.parameters.size(); i++) {
      const Class& given = *declared.parameters[i];
      const Class& actual = *lambda_.dynamic.parameters[i];
      if (!isAssignable(actual, given)) return false;
      code.load(basicTypeOf(given), slot);
      slot += slotCount(basicTypeOf(given));
      cast(code, given, actual);
      if (!SIPHON_TRY(convert(code, actual, *implementation.type.parameters[captures_.size() + i]))) return false;
    }
    code.invoke(invocationOf(implementation), implementation.owner->name, method.name(), method.descriptor(),
                implementation.owner->isInterface());
    if (!SIPHON_TRY(convertResult(code, *declared.result))) return false;
    code.returnValue(basicTypeOf(*declared.result));
    writer_.addMethod(classfile::kAccPublic, lambda_.site.name, descriptor, code);
    return true;
  }

  static void cast(CodeWriter& code, const Class& from, const Class& to) {
    if (&from != &to && &to != known(KnownClass::kObject)) code.classOp(Opcode::kCheckcast, to.name);
  }

  Result<Class*> boxOnStack(CodeWriter& code, BasicType type) {
    Class* box = SIPHON_TRY(loadKnown(thread_, boxClassOf(type)));
    code.invoke(Opcode::kInvokestatic, box->name, "valueOf", fmt::format("({})L{};", descriptorChar(type), box->name));
    return box;
  }

  static void unboxOnStack(CodeWriter& code, std::string_view box, BasicType type) {
    code.invoke(Opcode::kInvokevirtual, box, fmt::format("{}Value", javaName(type)),
                fmt::format("(){}", descriptorChar(type)));
  }

  /// By widening, boxing and unboxing alone.
  Result<bool> convert(CodeWriter& code, const Class& from, const Class& to) {
    if (!to.isPrimitive) {
      return isAssignable(from.isPrimitive ? *SIPHON_TRY(boxOnStack(code, from.elementType)) : from, to);
    }
    const BasicType type = from.isPrimitive ? from.elementType : unboxedTypeOf(from);
    if (!widens(type, to.elementType)) return false;
    if (!from.isPrimitive) unboxOnStack(code, from.name, type);
    code.widen(type, to.elementType);
    return true;
  }

  /// A result that is an object may also be narrowed by a cast.
  Result<bool> convertResult(CodeWriter& code, const Class& declared) {
    const Class& given = *lambda_.implementation.type.result;
    const Class& actual = *lambda_.dynamic.result;
    if (!isAssignable(actual, declared)) return false;
    if (isVoid(declared)) {
      if (!isVoid(given)) code.op(slotCount(basicTypeOf(given)) == 2 ? Opcode::kPop2 : Opcode::kPop);
      return true;
    }
    if (isVoid(given)) return false;
    if (given.isPrimitive || (declared.isPrimitive && isPrimitive(unboxedTypeOf(given)))) {
      return convert(code, given, actual);
    }
    if (!declared.isPrimitive) {
      cast(code, given, declared);
      return true;
    }
    const BasicType type = declared.elementType;
    const bool isNumber = type != BasicType::kBoolean && type != BasicType::kChar;
    const std::string_view box = isNumber ? "java/lang/Number" : SIPHON_TRY(loadKnown(thread_, boxClassOf(type)))->name;
    code.classOp(Opcode::kCheckcast, box);
    unboxOnStack(code, box, type);
    return true;
  }

  Result<void> writeSerialForm() {
    constexpr std::string_view kForm = "java/lang/invoke/SerializedLambda";
    const Method& method = *lambda_.implementation.method;
    CodeWriter code(writer_, 1, kSpareStack + 1);
    code.classOp(Opcode::kNew, kForm);
    code.op(Opcode::kDup);
    code.pushClass(lambda_.site.from.name);
    for (const auto text : {lambda_.factory.result->name, lambda_.site.name, lambda_.descriptors[0]}) {
      code.pushString(text);
    }
    code.pushInt(static_cast<int16_t>(lambda_.implementation.kind));
    for (const auto text : {method.holder->name, method.name(), method.descriptor(), lambda_.dynamicDescriptor()}) {
      code.pushString(text);
    }
    code.pushInt(static_cast<int16_t>(captures_.size()));
    code.classOp(Opcode::kAnewarray, "java/lang/Object");
    int16_t index = 0;
    for (const Capture& capture : captures_) {
      code.op(Opcode::kDup);
      code.pushInt(index++);
      read(code, capture);
      if (isPrimitive(capture.type)) SIPHON_TRY(boxOnStack(code, capture.type));
      code.op(Opcode::kAastore);
    }
    code.invoke(Opcode::kInvokespecial, kForm, "<init>",
                "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ILjava/lang/String;"
                "Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V");
    code.returnValue(BasicType::kReference);
    writer_.addMethod(classfile::kAccPrivate | classfile::kAccFinal, "writeReplace", "()Ljava/lang/Object;", code);
    return {};
  }

  Thread& thread_;
  const Lambda& lambda_;
  ClassWriter& writer_;
  std::vector<Capture> captures_;
  int capturedSlots_ = 0;
  std::string constructor_;
};

/// Puts the functional interface first, drops repeats, and adds Serializable if the lambda needs it.
bool settleInterfaces(Lambda& lambda) {
  std::vector<Class*> all{lambda.factory.result};
  for (Class* marker : lambda.interfaces) {
    if (std::ranges::count(all, marker) == 0) all.push_back(marker);
  }
  if (!std::ranges::all_of(all, &Class::isInterface)) return false;
  Class* serializable = known(KnownClass::kSerializable);
  const bool inherits = std::ranges::any_of(all, [&](const Class* each) { return each->isSubtypeOf(*serializable); });
  if (lambda.isSerializable && !inherits) all.push_back(serializable);
  lambda.interfaces = std::move(all);
  // One that is serializable by accident gets methods that refuse it.
  return lambda.isSerializable || !inherits;
}

/// A lambda that captures nothing is one object, which the site passes through a method that returns its argument.
Result<const CallTarget*> targetForConstant(Thread& thread, Class& from, Class& type) {
  Class& objects = *SIPHON_TRY(objectsClass.initialize(thread));
  Ref* instance = from.unit->addRoot(SIPHON_TRY(newInstance(thread, type)));
  return &(*from.unit->make<CallTarget>() = {
               .kind = CallTarget::Kind::kStatic,
               .resultSlots = 1,
               .argumentSlots = 0,
               .index = 0,
               .method = objects.findMethod("requireNonNull", "(Ljava/lang/Object;)Ljava/lang/Object;"),
               .interface = nullptr,
               .appendix = instance});
}

bool isOrdinary(const DynamicSite& site) {
  static const bool libraryIsTuned = !vmOptions().property("jdk.internal.lambda.dumpProxyClasses").empty() ||
                                     !vmOptions().property("jdk.internal.lambda.disableEagerInitialization").empty();
  return !libraryIsTuned && !site.from.isHidden && site.has(0, Tag::kMethodType) && site.has(1, Tag::kMethodHandle) &&
         site.has(2, Tag::kMethodType) && !site.name.starts_with('<') && site.name != kSiteMethodName;
}

Result<const CallTarget*> link(Thread& thread, Lambda& lambda) {
  static constinit std::atomic<uint32_t> count = 0;
  const DynamicSite& site = lambda.site;
  if (!isOrdinary(site)) return nullptr;
  lambda.descriptors.insert(lambda.descriptors.begin(), site.from.constants.methodType(site.arguments[0]));
  lambda.factory = SIPHON_TRY(resolveSignature(thread, site.from, site.descriptor));
  if (!SIPHON_TRY(resolveImplementation(thread, lambda))) return nullptr;
  lambda.dynamic = SIPHON_TRY(resolveSignature(thread, site.from, lambda.dynamicDescriptor()));
  if (!settleInterfaces(lambda) || !capturesFit(lambda)) return nullptr;
  // The serial form has the handle's kind and the declaring class, which agree only if the handle names that class.
  if (lambda.isSerializable && lambda.implementation.owner != lambda.implementation.method->holder) return nullptr;

  ClassWriter writer(fmt::format("{}$$Lambda${}", site.from.name, ++count));
  if (!SIPHON_TRY(LambdaWriter(thread, lambda, writer).write())) return nullptr;
  Class& type = *SIPHON_TRY(defineSiteClass(thread, writer, site.from, site.from));
  if (lambda.factory.parameters.empty()) return targetForConstant(thread, site.from, type);
  return siteMethodOf(type);
}

/// A count and that many constants, from argument `next` on.
bool takeList(const DynamicSite& site, uint32_t& next, Tag tag, std::vector<uint16_t>& indices) {
  if (!site.has(next, Tag::kInteger)) return false;
  for (uint32_t left = site.from.constants.intValue(site.arguments[next++]); left > 0; left--) {
    if (!site.has(next, tag)) return false;
    indices.push_back(site.arguments[next++]);
  }
  return true;
}

}  // namespace

Result<const CallTarget*> linkLambda(Thread& thread, const DynamicSite& site) {
  if (site.arguments.size() != kBasicArguments) return nullptr;
  Lambda lambda(site);
  return link(thread, lambda);
}

Result<const CallTarget*> linkLambdaWithOptions(Thread& thread, const DynamicSite& site) {
  uint32_t next = kBasicArguments;
  if (!site.has(next, Tag::kInteger)) return nullptr;
  const int32_t options = site.from.constants.intValue(site.arguments[next++]);
  std::vector<uint16_t> markers;
  std::vector<uint16_t> bridges;
  if ((options & kHasMarkers) != 0 && !takeList(site, next, Tag::kClass, markers)) return nullptr;
  if ((options & kHasBridges) != 0 && !takeList(site, next, Tag::kMethodType, bridges)) return nullptr;
  // Few enough that the constants of the class are sure to fit its pool.
  if (next != site.arguments.size() || next > kMaxSlots) return nullptr;

  Lambda lambda(site);
  lambda.isSerializable = (options & kSerializable) != 0;
  for (const uint16_t index : markers) lambda.interfaces.push_back(SIPHON_TRY(resolveClass(thread, site.from, index)));
  for (const uint16_t index : bridges) lambda.descriptors.push_back(site.from.constants.methodType(index));
  return link(thread, lambda);
}

}  // namespace siphon
