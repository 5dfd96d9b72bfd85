// Prefixes, opcode, ModRM, SIB, displacement, immediate: Intel's manual, volume 2, chapter 2.
#include "vm/codegen/instruction_length.h"

namespace siphon {
namespace {

enum class OpcodeMap : uint8_t { kOneByte, k0F, k0F38, k0F3A };

constexpr uint8_t kOperandSizePrefix = 0x66;

bool isLegacyPrefix(uint8_t byte) { return byte == kOperandSizePrefix || byte == 0xF0 || byte == 0xF2 || byte == 0xF3; }

/// Steps over the escape bytes or the VEX or EVEX prefix.
OpcodeMap takeMap(const uint8_t*& at) {
  if (at[0] == 0xC5) {
    at += 2;
    return OpcodeMap::k0F;
  }
  if (at[0] == 0xC4) {
    at += 3;
    return static_cast<OpcodeMap>(at[-2] & 0x1F);
  }
  if (at[0] == 0x62) {
    at += 4;
    return static_cast<OpcodeMap>(at[-3] & 0x07);
  }
  if (at[0] != 0x0F) return OpcodeMap::kOneByte;
  if (*++at != 0x38 && *at != 0x3A) return OpcodeMap::k0F;
  return *at++ == 0x38 ? OpcodeMap::k0F38 : OpcodeMap::k0F3A;
}

/// From the ModRM byte on.
size_t operandLength(const uint8_t* modRm) {
  const int mode = modRm[0] >> 6;
  const bool hasSib = (modRm[0] & 7) == 4;
  const bool hasNoBase = mode == 0 && (modRm[hasSib ? 1 : 0] & 7) == 5;
  const size_t displacement = mode == 2 || hasNoBase ? 4 : mode;
  return (hasSib ? 2 : 1) + displacement;
}

size_t immediateLength(OpcodeMap map, uint8_t opcode, uint8_t modRm, size_t fullSize) {
  if (map == OpcodeMap::k0F)
    return opcode == 0x70 || opcode == 0xBA || (opcode >= 0xC2 && opcode <= 0xC6 && opcode != 0xC3);
  if (map != OpcodeMap::kOneByte) return map == OpcodeMap::k0F3A;
  const bool isTest = (modRm >> 3 & 7) == 0;
  switch (opcode) {
    case 0x6B:  // imul
    case 0x80:  // Arithmetic.
    case 0x83:
    case 0xC0:  // Shifts.
    case 0xC1:
    case 0xC6:  // mov
      return 1;
    case 0x69:
    case 0x81:
    case 0xC7:
      return fullSize;
    case 0xF6:
      return isTest ? 1 : 0;
    case 0xF7:
      return isTest ? fullSize : 0;
    default:
      return 0;
  }
}

}  // namespace

size_t memoryInstructionLength(const uint8_t* instruction) {
  const uint8_t* at = instruction;
  size_t fullSize = 4;
  for (; isLegacyPrefix(*at); at++) {
    if (*at == kOperandSizePrefix) fullSize = 2;
  }
  if ((*at & 0xF0) == 0x40) at++;  // REX
  const OpcodeMap map = takeMap(at);
  const uint8_t opcode = *at++;
  return at - instruction + operandLength(at) + immediateLength(map, opcode, *at, fullSize);
}

}  // namespace siphon
