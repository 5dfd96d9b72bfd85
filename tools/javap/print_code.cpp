// Instructions, and the tables that describe them.
#include <fmt/core.h>

#include <array>
#include <utility>

#include "formats/classfile/bytecode.h"
#include "formats/classfile/stack_map.h"
#include "tools/javap/flags.h"
#include "tools/javap/printers.h"

namespace siphon::tools::javap {
namespace {

using namespace classfile;

void printSwitch(Page& page, const Instruction& instruction) {
  const int count = instruction.switchCount();
  if (instruction.opcode() == Opcode::kTableswitch) {
    page.line("{ // ", instruction.switchKey(0), " to ", int64_t{instruction.switchKey(0)} + count - 1);
  } else {
    page.line("{ // ", count);
  }
  const Page::Indent indent(page, 3);
  for (int i = 0; i < count; i++) page.line(Padded{instruction.switchKey(i), 12}, ": ", instruction.switchTarget(i));
  page.print("     default: ", instruction.switchDefault(), "\n}");
}

void printOperands(Listing& listing, const Instruction& instruction) {
  Page& page = listing.page;
  switch (instruction.format()) {
    case OperandFormat::kByte:
    case OperandFormat::kShort:
      return page.print(instruction.immediate());
    case OperandFormat::kLocal:
      return page.print(instruction.localIndex());
    case OperandFormat::kIncrement:
      return page.print(instruction.localIndex(), ", ", instruction.increment());
    case OperandFormat::kPool1:
    case OperandFormat::kPool2:
      page.print('#', instruction.poolIndex(), kComment);
      return listing.printOperand(instruction.poolIndex());
    case OperandFormat::kInterface:
    case OperandFormat::kDynamic:
    case OperandFormat::kMultiArray:
      page.print('#', instruction.poolIndex(), ",  ", instruction.address()[3], kComment);
      return listing.printOperand(instruction.poolIndex());
    case OperandFormat::kBranch2:
    case OperandFormat::kBranch4:
      return page.print(instruction.branchTarget());
    case OperandFormat::kArrayType:
      if (!isPrimitive(instruction.arrayType())) listing.noteDamage("a newarray instruction has no primitive type");
      return page.print(' ', javaName(instruction.arrayType()));
    case OperandFormat::kTableSwitch:
    case OperandFormat::kLookupSwitch:
      return printSwitch(page, instruction);
    default:
      return;
  }
}

void printInstructions(Listing& listing, Bytes code) {
  for (int bci = 0; bci < static_cast<int>(code.size());) {
    const Instruction instruction(code, bci);
    listing.page.print(Padded{bci, 4}, ": ");
    if (!instruction.isWellFormed()) {
      listing.noteDamage(fmt::format("the instruction at byte {} of a method is malformed", bci));
      listing.page.line("bytecode ", code[bci++]);
      continue;
    }
    std::string name(mnemonic(instruction.opcode()));
    if (instruction.isWide()) name += "_w";
    listing.page.print(Padded{std::string_view(name), -13}, ' ');
    printOperands(listing, instruction);
    listing.page.line();
    bci = instruction.nextBci();
  }
}

void printItems(Listing& listing, std::string_view title, const Table<StackMapItem>& items) {
  constexpr std::array kNames = {"top", "int", "float", "double", "long", "null", "this"};
  Page& page = listing.page;
  page.print(title, " = [");
  const char* separator = " ";
  for (const auto [kind, operand] : items) {
    page.print(std::exchange(separator, ", "));
    if (kind < StackMapItem::Kind::kObject) {
      page.print(kNames[static_cast<size_t>(kind)]);
    } else if (kind == StackMapItem::Kind::kObject) {
      listing.printOperand(operand);
    } else if (kind == StackMapItem::Kind::kUninitialized) {
      page.print("uninitialized ", operand);
    } else {
      listing.noteDamage("a stack map has a type of unknown kind");
      page.print("???");
    }
  }
  page.line(items.empty() ? "]" : " ]");
}

std::string_view frameName(const StackMapFrame& frame) {
  switch (frame.kind) {
    case StackMapFrame::Kind::kSame:
      return frame.isExtended() ? "same_frame_extended" : "same";
    case StackMapFrame::Kind::kSameLocalsOneStackItem:
      return frame.isExtended() ? "same_locals_1_stack_item_frame_extended" : "same_locals_1_stack_item";
    case StackMapFrame::Kind::kChop:
      return "chop";
    case StackMapFrame::Kind::kAppend:
      return "append";
    case StackMapFrame::Kind::kFull:
      return "full_frame";
    default:
      return "reserved";
  }
}

}  // namespace

void printCode(Listing& listing, const Code& code) {
  printInstructions(listing, code.code);
  if (code.handlers.empty()) return;
  listing.page.line("Exception table:");
  const Page::Indent indent(listing.page);
  listing.page.line(" from    to  target type");
  for (const auto [start, end, handler, type] : code.handlers) {
    listing.page.line(Padded{start, 6}, Padded{end, 6}, Padded{handler, 6}, "   ",
                      type != 0 ? "Class " + listing.value(type) : "any");
  }
}

void printStackMapTable(Listing& listing, ByteReader& reader) {
  const StackMapTable frames = StackMapTable::read(reader);
  listing.page.line("number_of_entries = ", frames.size());
  const Page::Indent indent(listing.page);
  for (const StackMapFrame& frame : frames) {
    if (frame.kind == StackMapFrame::Kind::kReserved) reader.fail();
    listing.page.line("frame_type = ", frame.frameType, " /* ", frameName(frame), " */");
    const Page::Indent inner(listing.page);
    const bool isFull = frame.kind == StackMapFrame::Kind::kFull;
    if (frame.isExtended()) listing.page.line("offset_delta = ", frame.offsetDelta);
    if (isFull || !frame.locals.empty()) printItems(listing, "locals", frame.locals);
    if (isFull || !frame.stack.empty()) printItems(listing, "stack", frame.stack);
  }
}

void printStackMap(Listing& listing, ByteReader& reader) {
  const int count = reader.u2();
  listing.page.line("number_of_entries = ", count);
  const Page::Indent indent(listing.page);
  for (int i = 0; i < count && !reader.failed(); i++) {
    listing.page.line("frame_type = 255 offset = ", reader.u2());
    const Page::Indent inner(listing.page);
    for (const char* title : {"locals", "stack"}) printItems(listing, title, Table<StackMapItem>::read(reader));
  }
}

void printCharacterRanges(Listing& listing, ByteReader& reader) {
  const auto position = [](uint32_t packed) { return fmt::format("{:4}:{:02}", packed >> 10, packed & 0x3ff); };
  for (int left = reader.u2(); left > 0 && !reader.failed(); left--) {
    const uint16_t startPc = reader.u2();
    const std::string range = fmt::format("{:2}, {:2}, ", startPc, reader.u2());
    const uint32_t start = reader.u4();
    const uint32_t end = reader.u4();
    const uint16_t flags = reader.u2();
    listing.page.line("    ", range, fmt::format("{:6x}, {:6x}, {:4x}", start, end, flags), kComment, range,
                      position(start), ", ", position(end),
                      flagTexts(flags, {{0x1, ", statement"},
                                        {0x2, ", block"},
                                        {0x4, ", assignment"},
                                        {0x8, ", flow-controller"},
                                        {0x10, ", flow-target"},
                                        {0x20, ", invoke"},
                                        {0x40, ", create"},
                                        {0x80, ", branch-true"},
                                        {0x100, ", branch-false"}}));
  }
}

}  // namespace siphon::tools::javap
