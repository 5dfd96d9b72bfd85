#include <gtest/gtest.h>

#include "formats/classfile/descriptor.h"
#include "formats/classfile/modified_utf8.h"

namespace siphon::classfile {
namespace {

using namespace std::string_literals;

TEST(Descriptor, ListsParametersAndResult) {
  const MethodDescriptor method("(I[[JLa/b)c;D)[Z");
  std::string seen;
  for (const auto [type, text] : method) seen += descriptorChar(type) + ("=" + std::string(text)) + ' ';
  EXPECT_EQ(seen, "I=I L=[[J L=La/b)c; D=D ");
  EXPECT_EQ(method.result().text, "[Z");
  EXPECT_EQ(method.parameterCount(), 4);
  EXPECT_EQ(method.parameterSlots(), 5);
  EXPECT_EQ(MethodDescriptor("()V").returnType(), BasicType::kVoid);
}

TEST(Descriptor, KnowsWhatIsValid) {
  for (const char* good : {"I", "[[D", "La;", "[La/b$c;"}) EXPECT_TRUE(isValidFieldDescriptor(good)) << good;
  for (const char* bad : {"", "V", "[", "[V", "II", "L;", "La", "La.b;", "L/a;", "La//b;", "La/;"}) {
    EXPECT_FALSE(isValidFieldDescriptor(bad)) << bad;
  }
  EXPECT_TRUE(isValidFieldDescriptor(std::string(255, '[') + 'I'));
  EXPECT_FALSE(isValidFieldDescriptor(std::string(256, '[') + 'I'));
  EXPECT_TRUE(isValidMethodDescriptor("(JLa;)V"));
  for (const char* bad : {"", "(", "()", "(V)V", "()VV", "I"}) EXPECT_FALSE(isValidMethodDescriptor(bad)) << bad;
  EXPECT_TRUE(isValidMethodName("<init>"));
  EXPECT_FALSE(isValidMethodName("<main>"));
}

TEST(Descriptor, NamesTypesAsJavaDoes) {
  EXPECT_EQ(externalTypeName("[[Ljava/lang/String;"), "java.lang.String[][]");
  EXPECT_EQ(externalClassName("I"), "I");
  EXPECT_EQ(externalMethodName("a/B", "m", "(J[I)V"), "void a.B.m(long, int[])");
}

TEST(ModifiedUtf8, RoundTripsNulAndSurrogates) {
  const std::u16string units = u"plain text a\0\u00e9\u20ac\U0001F600"s;
  const std::string encoded = "plain text a\xc0\x80\xc3\xa9\xe2\x82\xac\xed\xa0\xbd\xed\xb8\x80";
  EXPECT_EQ(toModifiedUtf8(units), encoded);
  EXPECT_EQ(toUtf16(encoded), units);
  EXPECT_TRUE(isValidModifiedUtf8(encoded));
  EXPECT_FALSE(measureUtf16(encoded).isLatin1);
  EXPECT_TRUE(measureUtf16("\xc3\xbf").isLatin1);
  EXPECT_EQ(toStandardUtf8(encoded), "plain text a\0\u00e9\u20ac\U0001F600"s);
  EXPECT_EQ(toStandardUtf8("\xed\xa0\xbd"), "?");
}

TEST(ModifiedUtf8, RefusesMalformedBytes) {
  for (const std::string& bad :
       {"long enough\0 for words"s, "\x80"s, "\xc3"s, "\xe2\x82"s, "\xf0\x9f\x98\x80"s, "\xc1\x81"s}) {
    EXPECT_FALSE(isValidModifiedUtf8(bad)) << bad;
  }
  EXPECT_TRUE(isValidModifiedUtf8("\xc1\x81", true));
  EXPECT_EQ(toUtf16("\xe2\x82"), u"\u00e2\u0082");
}

}  // namespace
}  // namespace siphon::classfile
