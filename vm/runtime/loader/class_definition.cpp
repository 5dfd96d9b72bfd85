// From class bytes to a loaded class (JVMS 5.3.5). Nearly all that can go wrong is checked on a draft, before any
// metadata is allocated: a unit gives nothing back until it dies.
//
// The bytes in the JDK's module image are trusted, when one of the JDK's loaders defines them: they are neither
// checked, nor verified, nor copied. Those that the JDK image has in prepared form are not even read.
#include <algorithm>

#include "formats/classfile/format_check.h"
#include "vm/base/checksum.h"
#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/statistics.h"
#include "vm/runtime/access.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/boot_class_path.h"
#include "vm/runtime/loader/class_building.h"
#include "vm/runtime/loader/class_identity.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/loader/class_names.h"
#include "vm/runtime/loader/class_table.h"
#include "vm/runtime/loader/known_classes.h"
#include "vm/runtime/loader/link_state.h"
#include "vm/runtime/loader/loader_lock.h"
#include "vm/runtime/loader/loading_timer.h"
#include "vm/runtime/loader/prepared_class.h"
#include "vm/runtime/loader/supertypes.h"
#include "vm/runtime/loader/verification_memory.h"
#include "vm/runtime/modules/modules.h"
#include "vm/runtime/vm_options.h"

namespace siphon {
namespace {

using classfile::ClassFile;

/// FieldSite has 24 bits for an offset.
constexpr uint32_t kMaxInstanceSize = 16 * kMB;

KnownClass exceptionFor(const classfile::FormatError& error) {
  using Kind = classfile::FormatError::Kind;
  if (error.kind == Kind::kUnsupportedClassVersionError) return KnownClass::kUnsupportedClassVersionError;
  return error.kind == Kind::kNoClassDefFoundError ? KnownClass::kNoClassDefFoundError : KnownClass::kClassFormatError;
}

/// False, with the exception pending, if the library could not be asked.
bool isIdentifierPart(Thread& thread, char32_t character, bool isFirst) {
  if (thread.hasException()) return false;
  const Result<Value> answer =
      callStatic(thread, "java/lang/Character", isFirst ? "isJavaIdentifierStart" : "isJavaIdentifierPart", "(I)Z",
                 {static_cast<int32_t>(character)});
  return answer.valueOrDefault().asInt() != 0;
}

ObjectKind objectKindOf(std::optional<KnownClass> knownAs, const Class* super) {
  if (knownAs == KnownClass::kClass) return ObjectKind::kMirror;
  if (knownAs == KnownClass::kClassLoader) return ObjectKind::kClassLoader;
  if (knownAs == KnownClass::kSoftReference) return ObjectKind::kSoftReference;
  if (knownAs == KnownClass::kWeakReference) return ObjectKind::kWeakReference;
  if (knownAs == KnownClass::kFinalReference) return ObjectKind::kFinalReference;
  if (knownAs == KnownClass::kPhantomReference) return ObjectKind::kPhantomReference;
  return super != nullptr ? super->objectKind : ObjectKind::kInstance;
}

bool hasFinalizer(const Class& type) {
  if (type.super == nullptr || type.isInterface()) return false;
  static const int slot = known(KnownClass::kObject)->findMethod("finalize", "()V")->vtableIndex;
  const Method& finalize = *type.vtable()[slot];
  return finalize.codeLength != 1 && !finalize.isAbstract();  // Nothing but `return` fits one byte.
}

bool isRecord(const Class& type) {
  return type.isFinal() && type.super == known(KnownClass::kRecord) && type.super != nullptr &&
         type.majorVersion >= classfile::majorVersionOf(16) &&
         classfile::findAttribute(type.attributes(), type.constants, classfile::AttributeKind::kRecord).has_value();
}

bool hasTrustedFinals(const Class& type, std::optional<KnownClass> knownAs) {
  if (type.isHidden || type.isRecord) return true;
  if (!type.loader()->isBoot()) return false;
  const bool isBox = knownAs >= KnownClass::kBoolean && knownAs <= KnownClass::kLong;
  return isBox || knownAs == KnownClass::kString || type.name == "java/util/Optional" ||
         type.name == "java/lang/Enum" || type.name.starts_with("java/lang/invoke/") ||
         type.name.starts_with("sun/invoke/") || type.name.ends_with("FieldUpdaterImpl") ||
         type.name.ends_with("FieldUpdater$CASUpdater");
}

void noteDefaultMethods(const Class& type) {
  LinkState& state = *type.linkState;
  state.declaresDefaultMethods =
      type.isInterface() && std::any_of(type.methods.begin(), type.methods.end(), [](const Method& method) {
        return !method.isAbstract() && !method.isStatic();
      });
  state.hasDefaultMethods = state.declaresDefaultMethods ||
                            (type.super != nullptr && type.super->linkState->hasDefaultMethods) ||
                            std::any_of(type.interfaces.begin(), type.interfaces.end(),
                                        [](const Class* interface) { return interface->linkState->hasDefaultMethods; });
}

template <typename T>
std::span<T> copyInto(MetadataUnit& unit, std::span<const T> items) {
  const std::span<T> copy = items.empty() ? std::span<T>() : unit.makeArray<T>(items.size());
  std::copy(items.begin(), items.end(), copy.begin());
  return copy;
}

class Definer {
 public:
  Definer(Thread& thread, ClassLoader& loader, const ClassDefinition& definition, const PreparedClass* prepared)
      : thread_(thread),
        loader_(loader),
        definition_(definition),
        prepared_(prepared),
        file_(prepared != nullptr ? ClassFile() : classfile::parseClassFile(definition.bytes)),
        outline_(prepared != nullptr ? prepared->outline : ClassOutline::of(file_)),
        isInImage_(loader.isBuiltIn() && liesInModuleImage(definition.bytes)) {}

  Result<Class*> define() {
    if (prepared_ == nullptr) SIPHON_TRY(checkBytes());
    SIPHON_TRY(makeDraft());
    supertypes_ = SIPHON_TRY(loadSupertypes(thread_, draft_, outline_));
    if (!isInImage_ || !definition_.isFromBootPath) SIPHON_TRY(checkSupertypes(thread_, draft_, supertypes_));
    if (Class* earlier = definition_.isHidden ? nullptr : loader_.dictionary.find(draft_.name)) return lose(*earlier);
    SIPHON_TRY(reserveMetaspace(thread_, estimateSize()));
    return definition_.isHidden ? defineHidden() : defineNamed();
  }

 private:
  Result<void> checkBytes() {
    // Only the library itself can define a hidden class in the boot loader.
    const bool trusted = loader_.isBoot() && (isInImage_ || definition_.isHidden);
    if (trusted && file_.ok() && !flags.BytecodeVerificationLocal &&
        (definition_.isHidden || definition_.name == file_.name())) {
      return {};
    }
    const std::string_view expectedName = definition_.isHidden ? std::string_view() : definition_.name;
    const bool verifies = loader_.isBoot() ? flags.BytecodeVerificationLocal : flags.BytecodeVerificationRemote;
    VerificationMemory* memory = verifies && !loader_.isBoot() ? verificationMemory : nullptr;
    const uint64_t hash =
        memory != nullptr ? checksum(definition_.bytes, checksum(expectedName, vmOptions().enablePreview ? 1 : 0)) : 0;
    if (memory != nullptr && memory->isWellFormed(hash)) return {};
    const auto error = classfile::checkFormat(
        file_, {expectedName, vmOptions().enablePreview, !verifies,
                [this](char32_t character, bool isFirst) { return isIdentifierPart(thread_, character, isFirst); }});
    if (!error && memory != nullptr) memory->noteWellFormed(hash, definition_.bytes.size());
    if (!error) return {};
    if (thread_.hasException()) return Thrown{};
    if (error->interfacesBefore > 0) {
      outline_ = {};
      outline_.pool = file_.pool();
      outline_.thisClass = file_.thisClass;
      outline_.interfaces = {file_.interfaces.bytes(), error->interfacesBefore};
      SIPHON_TRY(makeDraft());
      SIPHON_TRY(loadSupertypes(thread_, draft_, outline_));
    }
    return throwWithMessage(thread_, exceptionFor(*error), error->message);
  }

  Result<void> makeDraft() {
    draft_.name = definition_.isHidden && !definition_.name.empty() ? definition_.name : outline_.name();
    if (draft_.name.starts_with("java/") && !isTrustedLoader(loader_)) {
      return throwNew(thread_, KnownClass::kSecurityException,
                      "Class loader (instance of): {} tried to load prohibited package name: {}", loader_.nameAndId(),
                      classfile::dottedName(classfile::packageOf(draft_.name)));
    }
    draft_.accessFlags = outline_.flags.bits & classfile::kClassFlagMask;
    if (draft_.isInterface()) draft_.accessFlags |= classfile::kAccAbstract;  // Old compilers left it out.
    draft_.isHidden = definition_.isHidden;
    draft_.unit = &loader_.unit();
    const std::string_view source = definition_.source.empty() ? "jrt:" : definition_.source;
    draft_.package = &packageForNewClass(loader_, draft_.name, definition_.isFromBootPath ? source : "");
    if (loader_.isBoot() && !definition_.isHidden) knownAs_ = knownClassNamed(draft_.name);
    return {};
  }

  bool mustCopyBytes() const {
    return !isInImage_ || reinterpret_cast<uintptr_t>(outline_.bytes.data() + outline_.bytes.size()) > UINT32_MAX;
  }

  size_t estimateSize() const {
    return sizeof(Class) + outline_.methodCount * sizeof(Method) + outline_.fieldCount * sizeof(Field) +
           outline_.pool.count() * sizeof(uint32_t) + (mustCopyBytes() ? outline_.bytes.size() : 0);
  }

  size_t vtableCapacity() const {
    return (supertypes_.super != nullptr ? supertypes_.super->vtableLength : 0) + outline_.newSlotBound;
  }

  Result<Class*> defineNamed() {
    Class& type = allocateClass(loader_.unit(), draft_.name, vtableCapacity());
    SIPHON_TRY(build(type));
    Class* recorded = SIPHON_TRY(recordInitiatingLoader(thread_, loader_, type));
    if (recorded != &type) return lose(*recorded);
    if (knownAs_) knownClasses[static_cast<size_t>(*knownAs_)] = &type;
    announce(type);
    return &type;
  }

  /// The loader has a class of that name.
  Result<Class*> lose(Class& earlier) const {
    if (definition_.isFromBootPath) return &earlier;
    return throwNew(thread_, KnownClass::kLinkageError, "loader {} attempted duplicate {} definition for {}. ({})",
                    loader_.nameAndId(), kindName(draft_), draft_.externalName(), describeModuleOf(draft_, true));
  }

  Result<Class*> defineHidden() {
    Class* host = definition_.isNestmate ? SIPHON_TRY(nestHostOf(thread_, *definition_.lookupClass)) : nullptr;
    const bool hasOwnUnit = !definition_.isStrong && flags.ClassUnloading;
    MetadataUnit& unit = hasOwnUnit ? *MetadataUnit::create(&loader_, false) : loader_.unit();
    Class& type = allocateClass(unit, {}, vtableCapacity());
    type.name = unit.copyText(fmt::format("{}+{:#018x}", draft_.name, compactAddress(&type)));
    type.hash = classNameHash(type.name);
    const Result<void> built = build(type);
    // With a null holder, the next full collection frees the unit.
    if (hasOwnUnit) unit.holder = built.ok() ? type.mirrorSlot.get() : unit.addRoot(nullptr);
    SIPHON_TRY(built);
    type.linkState->nestHost = host != nullptr ? host : &type;
    if (host != nullptr) unit.keepAlive(*host->unit);
    announce(type);
    return &type;
  }

  Result<void> build(Class& type) {
    fillFromOutline(type);
    if (prepared_ != nullptr) {
      copyMembers(type, *prepared_);
    } else {
      keepBytes(type);
      readMembers(type, file_, {knownAs_, isTrustedLoader(loader_) || definition_.hasVmAnnotations});
    }
    layOutInstanceFields(type);
    if (type.instanceSize >= kMaxInstanceSize) {
      return throwNew(thread_, KnownClass::kLinkageError, "instances of {} would be larger than {} MB",
                      type.externalName(), kMaxInstanceSize / kMB);
    }
    if (knownAs_) noteKnownOffsets(type, *knownAs_);
    buildSubtypeTables(type, type.super, type.interfaces, type.isInterface());
    SIPHON_TRY(buildVtable(thread_, type));
    type.objectKind = objectKindOf(knownAs_, type.super);
    type.hasFinalizer = hasFinalizer(type);
    type.isRecord = isRecord(type);
    type.hasTrustedFinals = hasTrustedFinals(type, knownAs_);
    type.linkState = type.unit->make<LinkState>();
    type.linkState->thisClassIndex = outline_.thisClass;
    type.linkState->needsVerification = needsVerification(type);
    noteDefaultMethods(type);
    return createMirror(thread_, type, definition_.protectionDomain, definition_.classData);
  }

  void fillFromOutline(Class& type) const {
    type.accessFlags = draft_.accessFlags;
    type.isHidden = draft_.isHidden;
    type.package = draft_.package;
    type.super = supertypes_.super;
    type.interfaces = copyInto<Compact<Class>>(*type.unit, supertypes_.interfaces);
    type.majorVersion = outline_.majorVersion;
    type.thisClassIndex = outline_.thisClass;
    type.bytes = outline_.bytes;
    type.constants = outline_.pool;
    type.attributesOffset = outline_.attributesOffset;
  }

  /// Moves the parts of the parsed file that would not last into the class's unit.
  void keepBytes(Class& type) const {
    MetadataUnit& unit = *type.unit;
    if (mustCopyBytes()) type.bytes = copyInto(unit, file_.bytes);
    const std::span<uint32_t> poolOffsets = copyInto<uint32_t>(unit, file_.poolOffsets);
    type.constants = {type.bytes.data(), poolOffsets.data(), static_cast<uint32_t>(poolOffsets.size())};
  }

  bool needsVerification(const Class& type) const {
    if (loader_.isBoot()) return flags.BytecodeVerificationLocal && !isReflectionAccessor(type);
    return flags.BytecodeVerificationRemote && !isReflectionAccessor(type);
  }

  void announce(Class& type) const {
    identifyClass(type, definition_, isInImage_);
    type.unit->addClass(type);
    statistics.loadedClasses++;
    statistics.loadedClassBytes += static_cast<int64_t>(type.bytes.size());
    if (isLogging(LogTag::kClassLoad)) log(LogTag::kClassLoad, "{} source: {}", type.externalName(), sourceOf(type));
  }

  std::string sourceOf(const Class& type) const {
    if (prepared_ != nullptr) return "shared objects file";
    if (!definition_.source.empty()) return std::string(definition_.source);
    return definition_.isFromBootPath ? "jrt:/" + moduleOf(type).name : "__JVM_DefineClass__";
  }

  Thread& thread_;
  ClassLoader& loader_;
  const ClassDefinition& definition_;
  const PreparedClass* const prepared_;
  /// Empty for a prepared class.
  const ClassFile file_;
  ClassOutline outline_;
  const bool isInImage_;
  Class draft_{};
  Supertypes supertypes_;
  std::optional<KnownClass> knownAs_;
};

/// For the platform and application loaders, which read the module image themselves.
const PreparedClass* preparedFormOf(const ClassLoader& loader, const ClassDefinition& definition) {
  if (definition.isHidden || !liesInModuleImage(definition.bytes)) return nullptr;
  const PreparedClass* prepared = findPreparedClass(definition.name);
  const bool fits = prepared != nullptr && prepared->role == loader.role() &&
                    moduleImageBytes().data() + prepared->moduleImageOffset == definition.bytes.data() &&
                    prepared->outline.bytes.size() == definition.bytes.size();
  return fits ? prepared : nullptr;
}

}  // namespace

Class& allocateClass(MetadataUnit& unit, std::string_view name, size_t vtableCapacity) {
  // A cache of one empty entry, for all classes that have not been called through an interface yet.
  static auto* const emptyInterfaceCache = bootLoader().unit().make<InterfaceCacheEntry>();
  Class& type = *new (unit.allocateClassSpace(sizeof(Class) + vtableCapacity * sizeof(Compact<Method>))) Class();
  type.unit = &unit;
  type.isUnloadable = !unit.isPermanent();
  type.name = unit.copyText(name);
  type.hash = classNameHash(name);
  type.interfaceCache = emptyInterfaceCache;
  return type;
}

Result<Class*> defineClass(Thread& thread, ClassLoader& loader, const ClassDefinition& definition) {
  return defineClass(thread, loader, definition, preparedFormOf(loader, definition));
}

Result<Class*> defineClass(Thread& thread, ClassLoader& loader, const ClassDefinition& definition,
                           const PreparedClass* prepared) {
  const HandleScope scope(thread);
  thread.handle(javaLoaderOf(loader));
  std::optional<LoaderLock> lock;
  if (!definition.isHidden) lock.emplace(thread, loader);
  const LoadingTimer timer;
  return Definer(thread, loader, definition, prepared).define();
}

}  // namespace siphon
