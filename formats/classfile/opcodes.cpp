#include "formats/classfile/opcodes.h"

namespace siphon::classfile {

std::string_view mnemonic(Opcode opcode) {
  switch (opcode) {
#define SIPHON_OPCODE_MNEMONIC(name, text, ...) \
  case Opcode::k##name:                         \
    return text;
    SIPHON_OPCODES(SIPHON_OPCODE_MNEMONIC)
#undef SIPHON_OPCODE_MNEMONIC
  }
  return {};
}

}  // namespace siphon::classfile
