#include <gmock/gmock.h>

#include "formats/classfile/bytecode.h"
#include "formats/classfile/format_check.h"
#include "tests/unit/classfile/class_builder.h"

namespace siphon::classfile {
namespace {

using enum Opcode;
using testing::ElementsAre;
using testing::StartsWith;

std::vector<int> successorsAt(const Blob& code, int bci) {
  std::vector<int> targets;
  Instruction(code.bytes, bci).forEachSuccessor([&](int target) { targets.push_back(target); });
  return targets;
}

TEST(Bytecode, DecodesEveryFormOfLocal) {
  const Blob code = {kDstore3, kAload, 200, kWide, kIinc, u2(300), u2(-2), kWide, kLload, u2(256)};
  std::vector<int> locals;
  for (const Instruction instruction : Instructions(code.bytes)) locals.push_back(instruction.localIndex());
  EXPECT_THAT(locals, ElementsAre(3, 200, 300, 256));
  EXPECT_EQ(Instruction(code.bytes, 0).localType(), BasicType::kDouble);
  EXPECT_EQ(Instruction(code.bytes, 3).increment(), -2);
  EXPECT_EQ(Instruction(code.bytes, 9).opcode(), kLload);
}

TEST(Bytecode, FindsSuccessors) {
  EXPECT_THAT(successorsAt({kNop, kIfeq, u2(-1)}, 1), ElementsAre(0, 4));
  const Blob table = {kNop, kTableswitch, 0, 0, u4(30), u4(-1), u4(0), u4(10), u4(20)};
  EXPECT_THAT(successorsAt(table, 1), ElementsAre(31, 11, 21));
  EXPECT_EQ(Instruction(table.bytes, 1).nextBci(), 24);
  const Blob lookup = {kLookupswitch, 0, 0, 0, u4(30), u4(1), u4(-7), u4(10)};
  EXPECT_THAT(successorsAt(lookup, 0), ElementsAre(30, 10));
  EXPECT_EQ(Instruction(lookup.bytes, 0).switchKey(0), -7);
}

TEST(Bytecode, NoticesMalformedInstructions) {
  for (const Blob& code : {Blob{0xca}, Blob{kSipush, 1}, Blob{kWide}, Blob{kWide, kNop, 0, 0},
                           Blob{kTableswitch, 0, 0, 0, u4(0), u4(INT32_MIN), u4(INT32_MAX)}}) {
    EXPECT_FALSE(Instruction(code.bytes, 0).isWellFormed());
  }
}

TEST(ClassFile, ReadsConstantsAndAttributes) {
  ClassBuilder builder;
  builder.constant({Tag::kLong, u4(-1), u4(-2)}, 2);
  const Blob nested = {'[', u2(2), 'I', u2(1), '@', builder.utf8("Lp/Inner;"), u2(0)};
  const Blob annotations =
      counted({{builder.utf8("Lp/A;"), u2(1), builder.utf8("v"), nested}, {builder.utf8("Lp/B;"), u2(0)}});
  builder.addMethod(kAccStatic, "m", "()V",
                    {builder.attribute("RuntimeVisibleAnnotations", annotations),
                     builder.code({kNop, kReturn}, {}, {{u2(0), u2(1), u2(1), u2(0)}})});
  const std::vector<uint8_t> bytes = builder.build();
  const ClassFile file = parseClassFile(bytes);
  ASSERT_TRUE(file.ok());
  EXPECT_EQ(file.name(), "p/T");
  EXPECT_EQ(file.pool().longValue(1), -2);
  EXPECT_EQ(file.pool().tag(2), Tag::kInvalid);
  EXPECT_EQ(file.codeOf(file.methods[0]).value_or(Code()).handlers[0].handlerPc, 1);
  std::vector<std::string_view> names;
  for (const Annotation& annotation :
       findAttribute<Annotations>(file.methods[0].attributes, file.pool(), AttributeKind::kRuntimeVisibleAnnotations)) {
    names.push_back(annotation.typeName(file.pool()));
  }
  EXPECT_THAT(names, ElementsAre("Lp/A;", "Lp/B;"));
}

TEST(ClassFile, KeepsWhatCameBeforeACut) {
  ClassBuilder builder;
  builder.addMethod(kAccNative, "a", "()V");
  builder.addMethod(kAccNative, "b", "()V");
  const std::vector<uint8_t> bytes = builder.build();
  for (size_t size = 0; size < bytes.size(); size++) {
    EXPECT_EQ(parseClassFile(Bytes(bytes).first(size)).error, ParseError::kTruncated);
  }
  const ClassFile file = parseClassFile(Bytes(bytes).first(bytes.size() - 3));
  EXPECT_EQ(file.stoppedIn, Section::kMethods);
  EXPECT_EQ(file.stoppedAt, bytes.size() - 10);
  EXPECT_EQ(file.methods.size(), 1);
}

class FormatCheck : public testing::Test, public ClassBuilder {
 protected:
  static std::string check(const std::vector<uint8_t>& bytes, const FormatOptions& options = {"p/T"}) {
    const std::optional<FormatError> error = checkFormat(parseClassFile(bytes), options);
    return error ? std::string(error->exceptionClass().substr(10)) + ": " + error->message : "ok";
  }
};

TEST_F(FormatCheck, Frame) {
  std::vector<uint8_t> bytes = build();
  EXPECT_EQ(check(bytes), "ok");
  EXPECT_EQ(check(bytes, {"q/U"}), "NoClassDefFoundError: q/U (wrong name: p/T)");
  bytes.push_back(0);
  EXPECT_EQ(check(bytes), "ClassFormatError: Extra bytes at the end of class file p/T");
  bytes.resize(20);
  EXPECT_EQ(check(bytes), "ClassFormatError: Truncated class file");
  bytes[0] = 0;
  EXPECT_EQ(check(bytes, {}), "ClassFormatError: Incompatible magic value 16693950 in class file <Unknown>");
}

TEST_F(FormatCheck, Versions) {
  minor = 0xffff;
  EXPECT_THAT(check(build()), StartsWith("UnsupportedClassVersionError: Preview features are not enabled for p/T"));
  EXPECT_EQ(check(build(), {.enablePreview = true}), "ok");
  major = 65;
  EXPECT_THAT(check(build()),
              StartsWith("UnsupportedClassVersionError: p/T has been compiled by a more recent version"));
}

TEST_F(FormatCheck, ModuleInfoIsNoClass) {
  constant({Tag::kModule, utf8("m")});
  EXPECT_EQ(check(build()), "ClassFormatError: Unknown constant tag 19 in class file p/T");
  flags = kAccModule;
  EXPECT_EQ(check(build()), "NoClassDefFoundError: p/T is not a class because access_flag ACC_MODULE is set");
}

TEST_F(FormatCheck, Constants) {
  type("a.b");
  EXPECT_EQ(check(build()), "ClassFormatError: Illegal class name \"a.b\" in class file p/T");
  EXPECT_EQ(check(build(), {.lenientNames = true}), "ok");
  constant({Tag::kString, u2(999)});
  EXPECT_EQ(check(build()), "ClassFormatError: Invalid constant pool index 999 in class file p/T");
}

TEST_F(FormatCheck, NamesAreIdentifiersBeforeJava5) {
  const auto withField = [](int version, std::string_view fieldName, std::string_view descriptor) {
    ClassBuilder builder;
    builder.major = version;
    builder.addField(0, fieldName, descriptor);
    return check(builder.build(), {.isIdentifierCharacter = [](char32_t c, bool) { return c == U'\U0001d400'; }});
  };
  EXPECT_EQ(withField(49, "a-b", "La-b;"), "ok");
  EXPECT_THAT(withField(48, "a-b", "I"), StartsWith("ClassFormatError: Illegal field name"));
  EXPECT_THAT(withField(48, "a", "La-b;"), StartsWith("ClassFormatError: Field \"a\" in class p/T has illegal"));
  EXPECT_EQ(withField(48, "$1\xed\xa0\xb5\xed\xb0\x80", "[L/a/;"), "ok");
  EXPECT_THAT(withField(48, "\xc3\x97", "I"), StartsWith("ClassFormatError: Illegal field name"));
  EXPECT_THAT(withField(49, "a", "[L/a/;"), StartsWith("ClassFormatError: Class name is empty"));
}

TEST_F(FormatCheck, CountsTheInterfacesBeforeAFault) {
  interfaces = {type("A"), type("B")};
  std::vector<uint8_t> bytes = build();
  bytes.resize(bytes.size() - 7);
  EXPECT_EQ(checkFormat(parseClassFile(bytes)).value().interfacesBefore, 1);
  EXPECT_EQ(check(bytes), "ClassFormatError: Truncated class file");
  EXPECT_EQ(check(bytes, {"q/U"}), "NoClassDefFoundError: q/U (wrong name: p/T)");
}

TEST_F(FormatCheck, OldInnerClassesMayNotRunPastTheEnd) {
  major = 48;
  attributes = {attribute("InnerClasses", u2(1))};
  EXPECT_EQ(check(build()), "ClassFormatError: Truncated class file");
}

TEST_F(FormatCheck, LimitsTheTextThatReferencesStandFor) {
  constant(repeated({Tag::kClass, utf8(std::string(65535, 'a'))}, 5000), 5000);
  EXPECT_EQ(check(build()), "ClassFormatError: Names and descriptors come to more than 256 MB in class file p/T");
}

TEST_F(FormatCheck, Members) {
  addMethod(kAccPublic, "m", "()V");
  EXPECT_THAT(check(build()), StartsWith("ClassFormatError: Absent Code attribute"));
  addField(0, "f", "I");
  addField(0, "f", "I");
  EXPECT_EQ(check(build()), R"(ClassFormatError: Duplicate field name "f" with signature "I" in class file p/T)");
  addField(kAccFinal | kAccVolatile, "g", "I");
  EXPECT_EQ(check(build()), "ClassFormatError: Illegal field modifiers in class p/T: 0x50");
}

TEST_F(FormatCheck, AttributesCountFromTheirVersion) {
  attributes = {attribute("NestHost", utf8("no class"))};
  EXPECT_EQ(check(build()), "ClassFormatError: Nest-host class_info_index 1 has bad constant type in class file p/T");
  major = 52;
  EXPECT_EQ(check(build()), "ok");
}

}  // namespace
}  // namespace siphon::classfile
