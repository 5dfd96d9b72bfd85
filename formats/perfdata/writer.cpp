#include "formats/perfdata/writer.h"

#include <atomic>
#include <cstring>

namespace siphon::perfdata {
namespace {

constexpr uint32_t kVariableTextRoom = 160;  // HotSpot's room for a method's name.

struct Slot {
  uint32_t offset;
  EntryHeader header;
};

constexpr uint32_t alignTo8(size_t size) { return (size + 7) & ~size_t{7}; }

constexpr auto kSlots = [] {
  std::array<Slot, kCounterCount> slots{};
  uint32_t offset = sizeof(Header);
  for (size_t i = 0; i < kCounterCount; i++) {
    auto [name, units, variability] = kCounters[i];
    bool isText = units == Units::kString;
    uint32_t room = !isText ? 0 : variability == Variability::kConstant ? kMaxTextLength + 1 : kVariableTextRoom;
    uint32_t dataOffset = alignTo8(sizeof(EntryHeader) + name.size() + 1);
    slots[i] = {offset,
                {.length = dataOffset + alignTo8(isText ? room : sizeof(int64_t)),
                 .nameOffset = sizeof(EntryHeader),
                 .vectorLength = room,
                 .type = isText ? Type::kText : Type::kNumber,
                 .isSupported = name.starts_with("java."),
                 .units = units,
                 .variability = variability,
                 .dataOffset = dataOffset}};
    offset += slots[i].header.length;
  }
  return slots;
}();

constexpr uint32_t kUsedBytes = kSlots.back().offset + kSlots.back().header.length;
static_assert(kUsedBytes + sizeof(EntryHeader) <= kFileSize, "stock readers stop at an entry of zeros");

const Slot& slotOf(Counter counter) { return kSlots[static_cast<size_t>(counter)]; }

}  // namespace

Writer::Writer(void* memory) : memory_(static_cast<char*>(memory)) {
  for (size_t i = 0; i < kCounterCount; i++) {
    const auto& [offset, header] = kSlots[i];
    std::memcpy(memory_ + offset, &header, sizeof header);
    kCounters[i].name.copy(memory_ + offset + header.nameOffset, kCounters[i].name.size());
  }
  Header header{.magic = kMagic,
                .byteOrder = kLittleEndian,
                .majorVersion = kMajorVersion,
                .minorVersion = 0,
                .ready = 0,
                .usedBytes = kUsedBytes,
                .overflowBytes = 0,
                .lastEntryTicks = 1,  // Stock readers look for entries only once this is above 0.
                .firstEntry = sizeof(Header),
                .entryCount = kCounterCount};
  std::memcpy(memory_, &header, sizeof header);
}

void Writer::set(Counter counter, int64_t value) {
  const auto& [offset, header] = slotOf(counter);
  std::atomic_ref cell(*reinterpret_cast<int64_t*>(memory_ + offset + header.dataOffset));
  if (cell.load(std::memory_order_relaxed) != value) cell.store(value, std::memory_order_relaxed);
}

void Writer::set(Counter counter, std::string_view text) {
  const auto& [offset, header] = slotOf(counter);
  char* cell = memory_ + offset + header.dataOffset;
  text = text.substr(0, header.vectorLength - 1);
  if (text != std::string_view(cell, strnlen(cell, header.vectorLength))) cell[text.copy(cell, text.size())] = '\0';
}

void Writer::markReady() {
  std::atomic_ref(reinterpret_cast<Header*>(memory_)->ready).store(1, std::memory_order_release);
}

}  // namespace siphon::perfdata
