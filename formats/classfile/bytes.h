// Big-endian reads over class-file bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace siphon::classfile {

using Bytes = std::span<const uint8_t>;

constexpr uint16_t readU2(const uint8_t* at) { return static_cast<uint16_t>(at[0] << 8 | at[1]); }
constexpr uint32_t readU4(const uint8_t* at) {
  return uint32_t{at[0]} << 24 | uint32_t{at[1]} << 16 | uint32_t{at[2]} << 8 | at[3];
}
constexpr uint64_t readU8(const uint8_t* at) { return uint64_t{readU4(at)} << 32 | readU4(at + 4); }
constexpr int16_t readS2(const uint8_t* at) { return static_cast<int16_t>(readU2(at)); }
constexpr int32_t readS4(const uint8_t* at) { return static_cast<int32_t>(readU4(at)); }

/// A cursor that is safe on any input: a read past the end yields zeros and sets `failed`, so callers check once.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(Bytes bytes) : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  uint8_t u1() { return take(1) ? at_[-1] : 0; }
  uint16_t u2() { return take(2) ? readU2(at_ - 2) : 0; }
  uint32_t u4() { return take(4) ? readU4(at_ - 4) : 0; }
  Bytes bytes(size_t size) { return take(size) ? Bytes(at_ - size, size) : Bytes(); }
  void skip(size_t size) { take(size); }

  void fail() {
    at_ = end_;
    failed_ = true;
  }
  bool failed() const { return failed_; }
  /// Whether the reads used every byte and no more.
  bool finished() const { return !failed_ && at_ == end_; }
  const uint8_t* position() const { return at_; }
  size_t remaining() const { return static_cast<size_t>(end_ - at_); }

 private:
  bool take(size_t size) {
    if (size > remaining()) [[unlikely]] {
      fail();
      return false;
    }
    at_ += size;
    return true;
  }

  const uint8_t* at_ = nullptr;
  const uint8_t* end_ = nullptr;
  bool failed_ = false;
};

/// How a `Table` reads its entries: `T::read(ByteReader&)`, or a plain u2.
template <typename T>
T readEntry(ByteReader& reader) {
  return T::read(reader);
}
template <>
inline uint16_t readEntry<uint16_t>(ByteReader& reader) {
  return reader.u2();
}

/// A counted run of entries, decoded on demand. Three words that point into the class bytes.
template <typename T>
class Table {
 public:
  class Iterator {
   public:
    Iterator(Bytes bytes, uint32_t count) : reader_(bytes), left_(count + 1) { ++*this; }
    const T& operator*() const { return entry_; }
    Iterator& operator++() {
      if (--left_ != 0) entry_ = readEntry<T>(reader_);
      return *this;
    }
    bool operator==(std::nullptr_t) const { return left_ == 0; }

   private:
    ByteReader reader_;
    uint32_t left_;
    T entry_{};
  };

  Table() = default;
  Table(Bytes entries, uint32_t count) : bytes_(entries), count_(count) {}

  /// Steps over `count` entries. If the input ends early, the reader fails and the table holds the complete ones.
  static Table read(ByteReader& reader, uint32_t count) {
    const uint8_t* start = reader.position();
    if constexpr (requires { T::kSize; }) {
      const auto fitting = static_cast<uint32_t>(reader.remaining() / T::kSize);
      if (count <= fitting) return Table(reader.bytes(count * T::kSize), count);
    }
    const uint8_t* end = start;
    uint32_t complete = 0;
    for (; complete < count; complete++) {
      readEntry<T>(reader);
      if (reader.failed()) break;
      end = reader.position();
    }
    return Table(Bytes(start, end), complete);
  }
  /// The usual form, in which a u2 count comes first.
  static Table read(ByteReader& reader) { return read(reader, reader.u2()); }

  uint32_t size() const { return count_; }
  bool empty() const { return count_ == 0; }
  /// The entries, without their count.
  Bytes bytes() const { return bytes_; }
  Iterator begin() const { return {bytes_, count_}; }
  std::nullptr_t end() const { return nullptr; }

  /// Constant time for entries of one size (u2, or those with `kSize`); otherwise it walks.
  T operator[](uint32_t index) const {
    ByteReader reader(bytes_);
    if constexpr (sizeof(T) == sizeof(uint16_t)) {
      reader.skip(index * sizeof(uint16_t));
    } else if constexpr (requires { T::kSize; }) {
      reader.skip(size_t{index} * T::kSize);
    } else {
      for (uint32_t i = 0; i < index; i++) readEntry<T>(reader);
    }
    return readEntry<T>(reader);
  }

 private:
  Bytes bytes_;
  uint32_t count_ = 0;
};

/// A list of constant-pool indices.
using IndexTable = Table<uint16_t>;

}  // namespace siphon::classfile
