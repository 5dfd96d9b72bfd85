#include "vm/runtime/strings.h"

#include <algorithm>
#include <cstring>

#include "formats/classfile/modified_utf8.h"
#include "vm/heap/string_table.h"
#include "vm/runtime/allocation.h"

namespace siphon {
namespace {

/// The bytes of a String's array, and their coder.
struct Content {
  std::span<const uint8_t> value;
  uint8_t coder;
};

Content latin1Content(std::string_view text) {
  return {{reinterpret_cast<const uint8_t*>(text.data()), text.size()}, String::kLatin1};
}

template <typename Use>
auto withContent(std::u16string_view text, Use use) {
  if (std::all_of(text.begin(), text.end(), [](char16_t unit) { return unit <= UINT8_MAX; })) {
    return use(latin1Content(std::string(text.begin(), text.end())));
  }
  return use(Content{{reinterpret_cast<const uint8_t*>(text.data()), text.size() * sizeof(char16_t)}, String::kUtf16});
}

/// The supplementary character that standard UTF-8 spells with the first four bytes, or 0.
char32_t leadingSupplementary(std::string_view text) {
  if (text.size() < 4 || (text[0] & 0xF8) != 0xF0) return 0;
  char32_t code = text[0] & 0x07;
  for (const char next : text.substr(1, 3)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  return code >= 0x10000 && code <= 0x10FFFF ? code : 0;
}

std::u16string decode(std::string_view utf8) {
  std::u16string text;
  text.reserve(utf8.size());
  while (!utf8.empty()) {
    if (const char32_t code = leadingSupplementary(utf8); code != 0) {
      text += static_cast<char16_t>(0xD800 + ((code - 0x10000) >> 10));
      text += static_cast<char16_t>(0xDC00 + (code & 0x3FF));
      utf8.remove_prefix(4);
    } else {
      text += classfile::takeCodeUnit(utf8);
    }
  }
  return text;
}

template <typename Use>
auto withContent(std::string_view utf8, Use use) {
  return classfile::isAscii(utf8) ? use(latin1Content(utf8)) : withContent(std::u16string_view(decode(utf8)), use);
}

Result<String*> makeString(Thread& thread, Content content) {
  const HandleScope scope(thread);
  const auto length = static_cast<int32_t>(std::min<size_t>(content.value.size(), INT32_MAX));
  const Handle<Array> value = thread.handle(SIPHON_TRY(newPrimitiveArray(thread, BasicType::kByte, length)));
  std::copy(content.value.begin(), content.value.end(), value->data<uint8_t>());
  auto* string = static_cast<String*>(SIPHON_TRY(newInstance(thread, *known(KnownClass::kString))));
  string->setObject(offsets.String_value, value.get());
  string->set(offsets.String_coder, content.coder);
  return string;
}

}  // namespace

Result<String*> newString(Thread& thread, std::string_view utf8) {
  return withContent(utf8, [&](Content content) { return makeString(thread, content); });
}

Result<String*> newString(Thread& thread, std::u16string_view utf16) {
  return withContent(utf16, [&](Content content) { return makeString(thread, content); });
}

Result<String*> internString(Thread& thread, std::string_view utf8) {
  return withContent(utf8, [&](Content content) -> Result<String*> {
    if (String* interned = StringTable::find(content.value, content.coder)) return interned;
    return StringTable::intern(SIPHON_TRY(makeString(thread, content)));
  });
}

String* findInternedString(std::string_view utf8) {
  return withContent(utf8, [](Content content) { return StringTable::find(content.value, content.coder); });
}

}  // namespace siphon
