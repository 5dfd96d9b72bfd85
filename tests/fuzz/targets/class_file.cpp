// The class-file parser, the format check and the verifier, and what the VM reads of a class that passes them.
#include "formats/classfile/bytecode.h"
#include "formats/classfile/format_check.h"
#include "formats/classfile/modified_utf8.h"
#include "tests/fuzz/target.h"
#include "tests/unit/classfile/test_hierarchy.h"

namespace siphon::classfile {
namespace {

/// Takes a class that the JDK lacks for an interface, so that verification goes on past it.
class LenientHierarchy : public TestHierarchy {
  ClassRef find(const std::string& name) override {
    if (name.empty()) return nullptr;
    const bool isInJdk = jdkImage().findClass("java.base", name).has_value();
    return classOf(isInJdk ? name : "java/io/Serializable");
  }
};

void readAnnotations(const Attributes& attributes, const ConstantPoolView& pool) {
  for (const Annotation& annotation :
       findAttribute<Annotations>(attributes, pool, AttributeKind::kRuntimeVisibleAnnotations)) {
    fuzz::touch(annotation.typeName(pool));
  }
}

void readChecked(const ClassFile& file) {
  const ConstantPoolView pool = file.pool();
  fuzz::touch(toStandardUtf8(externalClassName(file.name())));
  readAnnotations(file.attributes, pool);
  for (const Member& field : file.fields) fuzz::touch(externalTypeName(file.descriptorOf(field)));
  for (const Member& method : file.methods) {
    fuzz::touch(externalMethodName(file.name(), file.nameOf(method), file.descriptorOf(method)));
    readAnnotations(method.attributes, pool);
    if (const std::optional<Code> code = file.codeOf(method)) lineNumberAt(code->attributes, pool, 1);
  }
}

/// The interpreter and the compiler check none of this.
void requireSafeToRun(const Code& code) {
  std::vector<bool> starts(code.code.size());
  for (const Instruction instruction : Instructions(code.code)) starts[instruction.bci()] = true;
  for (const Instruction instruction : Instructions(code.code)) {
    fuzz::require(instruction.isWellFormed(), "verified instructions are whole");
    instruction.forEachSuccessor([&](int target) {
      fuzz::require(target >= 0 && target < std::ssize(starts) && starts[target], "control goes to an instruction");
    });
    if (instruction.has(kLoadsLocal | kStoresLocal) && instruction.opcode() != Opcode::kIinc) {
      fuzz::require(instruction.localIndex() + slotCount(instruction.localType()) <= code.maxLocals,
                    "locals lie in the frame");
    }
  }
}

}  // namespace
}  // namespace siphon::classfile

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace siphon::classfile;
  static LenientHierarchy hierarchy;
  const ClassFile file = parseClassFile({data, size});
  if (checkFormat(file, {.enablePreview = true, .lenientNames = file.minorVersion == 1})) return 0;
  readChecked(file);
  if (file.minorVersion == 1 || hierarchy.verify(file)) return 0;
  for (const Member& method : file.methods) {
    if (const std::optional<Code> code = file.codeOf(method)) requireSafeToRun(*code);
  }
  return 0;
}
