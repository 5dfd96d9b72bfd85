#include "formats/classfile/bytecode.h"

namespace siphon::classfile {

int Instruction::variableLength() const {
  if (isWide()) {
    if (format() == OperandFormat::kIncrement) return 6;
    return format() == OperandFormat::kLocal ? 4 : 0;
  }
  if (!has(kSwitch)) return 0;
  const int fixedPart = switchHeaderSize() + (isTableSwitch() ? 12 : 8);
  if (fixedPart > left_) return 0;
  const int64_t cases = isTableSwitch() ? int64_t{switchWord(2)} - switchWord(1) + 1 : switchWord(1);
  const int64_t total = fixedPart + cases * (isTableSwitch() ? 4 : 8);
  return cases >= 0 && total <= left_ ? static_cast<int>(total) : 0;
}

}  // namespace siphon::classfile
