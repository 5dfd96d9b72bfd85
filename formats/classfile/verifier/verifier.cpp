#include "formats/classfile/verifier/verifier.h"

#include "formats/classfile/verifier/method_verifier.h"

namespace siphon::classfile {

std::optional<VerifyError> verifyClass(const ClassFile& file, ClassHierarchy& hierarchy) {
  verifier::MethodVerifier verifier(file, hierarchy);
  for (const Member& method : file.methods) {
    const std::optional<Code> code = file.codeOf(method);
    if (!code) continue;
    if (std::optional<VerifyError> error = verifier.verify(method, *code)) return error;
  }
  return std::nullopt;
}

}  // namespace siphon::classfile
