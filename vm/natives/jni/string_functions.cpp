#include <algorithm>
#include <cstdlib>

#include "formats/classfile/modified_utf8.h"
#include "vm/natives/jni/function_table.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/failed_check.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

/// Some characters of a string, in place. Good until objects move.
struct Characters {
  const String* string = nullptr;
  size_t start = 0;
  size_t length = 0;

  /// `action` takes them as Latin-1 bytes or as UTF-16.
  auto visit(auto action) const {
    const Array* value = string->value();
    if (string->coder() == String::kLatin1) return action(std::span(value->data<const uint8_t>() + start, length));
    return action(std::u16string_view(value->data<char16_t>() + start, length));
  }
  size_t utfLength() const {
    return visit([](auto text) { return classfile::encodedLength(text); });
  }
  /// Adds a NUL.
  void copyUtf(char* out) const {
    *visit([&](auto text) { return classfile::encode(text, out); }) = '\0';
  }
  /// Returns the end.
  jchar* copyUtf16(jchar* out) const {
    return visit([&](auto text) { return std::copy(text.begin(), text.end(), out); });
  }
};

Characters wholeOf(jstring reference) {
  const String* string = handleOf<String>(reference).get();
  return {string, 0, static_cast<size_t>(string->length())};
}

Result<Characters> regionOf(Thread& thread, jstring reference, jsize start, jsize length) {
  const String* string = handleOf<String>(reference).get();
  if (start < 0 || length < 0 || start > string->length() - length) {
    return throwNew(thread, KnownClass::kStringIndexOutOfBoundsException);
  }
  return Characters{string, static_cast<size_t>(start), static_cast<size_t>(length)};
}

jstring newUtf16String(JNIEnv* env, const jchar* characters, jsize length) {
  return enterVm<jstring>(env, [&](Thread& thread) -> Result<String*> {
    if (length < 0) return throwFailure(thread, {Failure::kNegativeLength, length});
    return newString(thread, std::u16string_view(reinterpret_cast<const char16_t*>(characters), length));
  });
}

jstring newUtfString(JNIEnv* env, const char* text) {
  if (text == nullptr) return nullptr;
  return enterVm<jstring>(env, [&](Thread& thread) { return newString(thread, std::string_view(text)); });
}

jsize getLength(JNIEnv* env, jstring string) {
  const RunningScope running(env);
  return handleOf<String>(string)->length();
}

jsize getUtfLength(JNIEnv* env, jstring string) {
  const RunningScope running(env);
  return static_cast<jsize>(std::min<size_t>(wholeOf(string).utfLength(), INT32_MAX - 1));
}

/// Also serves GetStringCritical: most strings are Latin-1, and must be copied in any case.
const jchar* getCharacters(JNIEnv* env, jstring string, jboolean* isCopy) {
  const RunningScope running(env);
  const Characters characters = wholeOf(string);
  auto* copy = static_cast<jchar*>(std::malloc((characters.length + 1) * sizeof(jchar)));
  if (copy != nullptr) *characters.copyUtf16(copy) = 0;
  reportCopy(isCopy, true);
  return copy;
}

const char* getUtfCharacters(JNIEnv* env, jstring string, jboolean* isCopy) {
  const RunningScope running(env);
  const Characters characters = wholeOf(string);
  auto* copy = static_cast<char*>(std::malloc(characters.utfLength() + 1));
  if (copy != nullptr) characters.copyUtf(copy);
  reportCopy(isCopy, true);
  return copy;
}

template <typename T>
void releaseCharacters(JNIEnv* /*env*/, jstring /*string*/, const T* copy) {
  std::free(const_cast<T*>(copy));
}

void getRegion(JNIEnv* env, jstring string, jsize start, jsize length, jchar* buffer) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    SIPHON_TRY(regionOf(thread, string, start, length)).copyUtf16(buffer);
    return {};
  });
}

void getUtfRegion(JNIEnv* env, jstring string, jsize start, jsize length, char* buffer) {
  enterVm(env, [&](Thread& thread) -> Result<void> {
    const Characters characters = SIPHON_TRY(regionOf(thread, string, start, length));
    if (buffer != nullptr) characters.copyUtf(buffer);
    return {};
  });
}

}  // namespace

void addStringFunctions(JniTable& table) {
  table.NewString = newUtf16String;
  table.NewStringUTF = newUtfString;
  table.GetStringLength = getLength;
  table.GetStringUTFLength = getUtfLength;
  table.GetStringChars = getCharacters;
  table.GetStringCritical = getCharacters;
  table.GetStringUTFChars = getUtfCharacters;
  table.ReleaseStringChars = releaseCharacters;
  table.ReleaseStringCritical = releaseCharacters;
  table.ReleaseStringUTFChars = releaseCharacters;
  table.GetStringRegion = getRegion;
  table.GetStringUTFRegion = getUtfRegion;
}

}  // namespace siphon
