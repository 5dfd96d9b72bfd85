// Expands a StackMapTable, whose entries are differences, into whole frames.
#include <algorithm>

#include "formats/classfile/verifier/method_verifier.h"

namespace siphon::classfile::verifier {
namespace {

VerifyError malformed(std::string_view why) {
  return {VerifyError::Kind::kUnreadableStackMap, fmt::format("StackMapTable format error: {}", why)};
}

}  // namespace

void MethodVerifier::readStackMap() {
  frames_.clear();
  if (!stackMap_ || stackMap_->data.empty()) return;
  frameLocals_.assign(locals_.begin(), locals_.begin() + static_cast<ptrdiff_t>(localsSize_));
  frameStacks_.clear();
  DeclaredFrame frame{
      .thisUninitialized = thisUninitialized_, .locals = {0, static_cast<uint32_t>(localsSize_)}, .stack = {}};

  ByteReader reader(stackMap_->data);
  for (int left = reader.u2(); left > 0; left--) {
    const StackMapFrame entry = StackMapFrame::read(reader);
    applyFrame(entry, frame);
    if (failed()) return;
    // In the order of the bytes, since it decides whether a class of version 50 gets a second chance.
    if ((entry.hasAllLocals && frame.locals.size > code_.maxLocals) ||
        (!reader.failed() && frame.stack.size > code_.maxStack)) {
      return rejectFormat("StackMapTable format error: bad type array size");
    }
    if (reader.failed()) break;
    if (!startsInstruction(frame.bci)) {
      return reject({"Invalid stackmap specification.", view(frame)}, "StackMapTable error: bad offset");
    }
    frames_.push_back(frame);
  }
  if (!reader.finished()) {
    error_ = malformed(reader.failed() ? "access beyond the end of attribute" : "wrong attribute size");
  }
}

void MethodVerifier::applyFrame(const StackMapFrame& entry, DeclaredFrame& frame) {
  frame.bci += entry.offsetDelta + 1;
  Range& locals = frame.locals;
  const auto end = static_cast<uint32_t>(frameLocals_.size());
  if (entry.kind == StackMapFrame::Kind::kReserved) {
    error_ = malformed("reserved frame type");
  } else if (entry.kind == StackMapFrame::Kind::kFull) {
    locals = {end, 0};
    frame.thisUninitialized = false;
  } else if (entry.kind == StackMapFrame::Kind::kChop) {
    for (int i = 0; i < entry.choppedLocals; i++) {
      if (locals.size == 0) {
        error_ = malformed("bad chop");
        return;
      }
      locals.size -= frameLocals_[locals.start + locals.size - 1].isHighHalf() ? 2 : 1;
    }
    const std::span<const Type> kept = std::span(frameLocals_).subspan(locals.start, locals.size);
    frame.thisUninitialized = std::find(kept.begin(), kept.end(), kUninitializedThis) != kept.end();
  } else if (entry.kind == StackMapFrame::Kind::kAppend && locals.start + locals.size != end) {
    // Only the last run of locals can grow in place. The copy stays, which is dearer than a comparison.
    if (!spend(size_t{32} * locals.size)) return;
    frameLocals_.resize(end + locals.size);
    std::copy_n(frameLocals_.begin() + locals.start, locals.size, frameLocals_.begin() + end);
    locals.start = end;
  }
  if (!entry.locals.empty()) {
    appendItems(entry.locals, frameLocals_);
    locals.size = static_cast<uint32_t>(frameLocals_.size()) - locals.start;
    frame.thisUninitialized |=
        std::find(frameLocals_.begin() + end, frameLocals_.end(), kUninitializedThis) != frameLocals_.end();
  }
  if (failed() || locals.size > code_.maxLocals) return;
  frame.stack.start = static_cast<uint32_t>(frameStacks_.size());
  appendItems(entry.stack, frameStacks_);
  frame.stack.size = static_cast<uint32_t>(frameStacks_.size()) - frame.stack.start;
}

void MethodVerifier::appendItems(const Table<StackMapItem>& items, std::vector<Type>& types) {
  for (const StackMapItem item : items) {
    const Type type = typeOfItem(item);
    if (error_ && error_->kind == VerifyError::Kind::kUnreadableStackMap) return;  // It outranks other errors.
    types.push_back(type);
    if (type.isLowHalf()) types.push_back(type.highHalf());
  }
}

Type MethodVerifier::typeOfItem(StackMapItem item) {
  constexpr std::array kPlainTypes = {kTop, kInt, kFloat, kDouble, kLong, kNull, kUninitializedThis};
  if (item.kind < StackMapItem::Kind::kObject) return kPlainTypes[static_cast<size_t>(item.kind)];
  if (item.kind == StackMapItem::Kind::kObject) {
    if (pool_.tag(item.operand) == Tag::kClass) return types_.ofClassConstant(item.operand);
    error_ = malformed("bad class index");
  } else if (item.kind == StackMapItem::Kind::kUninitialized) {
    if (startsInstruction(item.operand) && code_.code[item.operand] == static_cast<uint8_t>(Opcode::kNew)) {
      return Type(Type::Kind::kUninitialized, item.operand);
    }
    rejectFormat("StackMapTable format error: bad offset for Uninitialized");
  } else {
    error_ = malformed("bad verification type");
  }
  return kTop;
}

Frame MethodVerifier::view(const DeclaredFrame& frame) const {
  return {frame.bci, frame.thisUninitialized, std::span(frameLocals_).subspan(frame.locals.start, frame.locals.size),
          std::span(frameStacks_).subspan(frame.stack.start, frame.stack.size)};
}

}  // namespace siphon::classfile::verifier
