#include "formats/archive/decoding.h"

#define ZLIB_CONST
#include <zlib.h>

namespace siphon::archive {

std::optional<Bytes> inflateInto(std::vector<uint8_t>& buffer, Bytes input, uint64_t size, DeflateFraming framing) {
  // No deflate stream expands more than this, so a false size cannot claim memory.
  constexpr uint64_t kMaxExpansion = 1032;
  if (size > kMaxEntrySize || input.size() > INT32_MAX || size > input.size() * kMaxExpansion) return std::nullopt;

  z_stream stream{};
  if (inflateInit2(&stream, framing == DeflateFraming::kRaw ? -MAX_WBITS : MAX_WBITS) != Z_OK) return std::nullopt;
  buffer.resize(size + 1);  // zlib refuses a null buffer, even for no output.
  stream.next_in = input.data();
  stream.avail_in = static_cast<uInt>(input.size());
  stream.next_out = buffer.data();
  stream.avail_out = static_cast<uInt>(size);
  const bool complete = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_out == size;
  inflateEnd(&stream);
  buffer.pop_back();
  return complete ? std::optional<Bytes>(buffer) : std::nullopt;
}

}  // namespace siphon::archive
