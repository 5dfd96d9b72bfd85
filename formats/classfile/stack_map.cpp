#include "formats/classfile/stack_map.h"

namespace siphon::classfile {

StackMapFrame StackMapFrame::read(ByteReader& reader) {
  constexpr int kSameLocalsOneStackItem = 64;
  constexpr int kFirstReserved = 128;
  constexpr int kSameLocalsOneStackItemExtended = 247;
  constexpr int kSameExtended = 251;
  constexpr int kFull = 255;
  using Items = Table<StackMapItem>;

  StackMapFrame frame;
  const uint8_t type = frame.frameType = reader.u1();
  frame.offsetDelta = frame.isExtended() ? reader.u2() : type % kSameLocalsOneStackItem;
  if (type < kSameLocalsOneStackItem || type == kSameExtended) {
    frame.kind = Kind::kSame;
  } else if (type < kFirstReserved || type == kSameLocalsOneStackItemExtended) {
    frame.kind = Kind::kSameLocalsOneStackItem;
    frame.stack = Items::read(reader, 1);
  } else if (type < kSameLocalsOneStackItemExtended) {
    frame.kind = Kind::kReserved;
  } else if (type < kSameExtended) {
    frame.kind = Kind::kChop;
    frame.choppedLocals = kSameExtended - type;
  } else if (type < kFull) {
    frame.kind = Kind::kAppend;
    frame.locals = Items::read(reader, type - kSameExtended);
    frame.hasAllLocals = !reader.failed();
  } else {
    frame.kind = Kind::kFull;
    frame.locals = Items::read(reader);
    frame.hasAllLocals = !reader.failed();
    frame.stack = Items::read(reader);
  }
  return frame;
}

}  // namespace siphon::classfile
