#include <gmock/gmock.h>

#include <random>

#include "formats/classfile/format_check.h"
#include "tests/unit/classfile/class_builder.h"
#include "tests/unit/classfile/test_hierarchy.h"

namespace siphon::classfile {
namespace {

using enum Opcode;
using testing::ElementsAre;

class Verifier : public testing::Test, public ClassBuilder {
 protected:
  /// "ok", "not loaded", or the whole message.
  std::string verify(const std::vector<uint8_t>& bytes) {
    const ClassFile file = parseClassFile(bytes);
    if (const std::optional<FormatError> error = checkFormat(file)) return error->message;
    const std::optional<VerifyError> error = hierarchy.verify(file);
    if (!error) return "ok";
    return error->kind == VerifyError::Kind::kLoadFailed ? "not loaded" : error->message;
  }
  /// The first line, for a class with this one method.
  std::string method(std::string_view methodName, std::string_view descriptor, const Blob& body) {
    methods.clear();
    addMethod(methodName == "<init>" ? 0 : kAccStatic, methodName, descriptor, {body});
    const std::string message = verify(build());
    return message.substr(0, message.find('\n'));
  }
  std::string run(std::string_view descriptor, const Blob& instructions, const std::vector<Blob>& frames = {},
                  const std::vector<Blob>& handlers = {}) {
    return method("m", descriptor, code(instructions, frames, handlers));
  }
  Blob constructorOf(std::string_view owner) { return member(Tag::kMethodref, owner, "<init>", "()V"); }

  TestHierarchy hierarchy;
};

TEST_F(Verifier, ExplainsAnError) {
  addMethod(kAccStatic, "m", "(J)Ljava/lang/Object;", {code({kIconst0, kAreturn})});
  EXPECT_EQ(verify(build()), R"(Bad type on operand stack
Exception Details:
  Location:
    p/T.m(J)Ljava/lang/Object; @1: areturn
  Reason:
    Type integer (current frame, stack[0]) is not assignable to reference type
  Current Frame:
    bci: @1
    flags: { }
    locals: { long, long_2nd }
    stack: { integer }
  Bytecode:
    0000000: 03b0)" + std::string(35, ' ') +
                                 '\n');
}

TEST_F(Verifier, StackAndLocals) {
  EXPECT_EQ(run("()V", {kPop, kReturn}), "Operand stack underflow");
  EXPECT_EQ(run("()V", {kIconst0, kL2i, kReturn}), "Operand stack underflow");
  EXPECT_EQ(run("()J", {kIconst0, kLreturn}), "Bad type on operand stack");
  const Blob field = member(Tag::kFieldref, name, "f", "J");
  EXPECT_EQ(run("()V", {kIconst0, kPutstatic, field, kReturn}), "Bad type on operand stack");
  EXPECT_EQ(run("()V", {kLconst0, kDup2, kDup2, kReturn}), "Operand stack overflow");
  EXPECT_EQ(run("()V", {kLconst0, kSwap, kReturn}), "Bad type on operand stack");
  EXPECT_EQ(run("()V", {kLconst0, kIconst0, kPop2, kReturn}), "Bad type on operand stack");
  EXPECT_EQ(run("()J", {kLconst0, kFconst0, kDupX2, kFstore0, kLreturn}), "ok");
  EXPECT_EQ(run("(J)J", {kIconst0, kIstore1, kLload0, kLreturn}), "Bad local variable type");
  EXPECT_EQ(run("()V", {kLconst0, kLstore3, kReturn}), "Local variable table overflow");
  EXPECT_EQ(run("()V", {kIload, 4, kReturn}), "Local variable table overflow");
}

TEST_F(Verifier, ControlFlow) {
  EXPECT_EQ(run("()V", {kNop}), "Control flow falls through code end");
  EXPECT_EQ(run("()V", {kReturn, kReturn}), "Expecting a stack map frame");
  EXPECT_EQ(run("()V", {kGoto, u2(3), kReturn}), "Expecting a stackmap frame at branch target 3");
  EXPECT_EQ(run("()V", {kGoto, u2(3), kReturn}, {Blob(3)}), "ok");
  EXPECT_EQ(run("()V", {kGoto, u2(3), kReturn}, {Blob(2)}), "StackMapTable error: bad offset");
  EXPECT_EQ(run("()V", {kIconst0, kGoto, u2(3), kReturn}, {Blob(4)}),
            "Inconsistent stackmap frames at branch target 4");
  EXPECT_EQ(run("()V", {kJsr, u2(3), kReturn}), "Bad instruction: a8");
  EXPECT_EQ(run("()I", {kReturn}), "Method expects a return value");
}

TEST_F(Verifier, HandlersSeeEveryStateOfTheLocals) {
  const Blob frame = {64 + 3, 7, type("java/lang/Throwable")};
  const Blob body = {kFconst0, kFstore0, kReturn, kAthrow};
  EXPECT_EQ(run("(I)V", body, {frame}, {{u2(0), u2(2), u2(3), u2(0)}}), "ok");
  EXPECT_EQ(run("(I)V", body, {frame}, {{u2(0), u2(3), u2(3), u2(0)}}),
            "Stack map does not match the one at exception handler 3");
  EXPECT_EQ(run("(I)V", body, {frame}, {{u2(0), u2(2), u2(3), type("java/lang/String")}}),
            "Catch type is not a subclass of Throwable in exception handler 3");
}

TEST_F(Verifier, Construction) {
  const Blob super = constructorOf("java/lang/Object");
  EXPECT_EQ(method("<init>", "()V", code({kAload0, kInvokespecial, super, kReturn})), "ok");
  EXPECT_EQ(method("<init>", "()V", code({kReturn})), "Constructor must call super() or this() before return");
  EXPECT_EQ(method("<init>", "()V", code({kAload0, kInvokespecial, constructorOf("a/B"), kReturn})),
            "Bad <init> method call");
  EXPECT_EQ(run("()V", {kNew, type("a/B"), kInvokespecial, super, kReturn}), "Call to wrong <init> method");
  EXPECT_EQ(run("()Ljava/lang/Object;", {kNew, type("a/B"), kAreturn}), "Bad return type");
}

TEST_F(Verifier, OnlyLocalsSayThatThisIsUninitialized) {
  const Blob body = {kAload0, kGoto, u2(3), kInvokespecial, constructorOf("java/lang/Object"), kReturn};
  EXPECT_EQ(method("<init>", "()V", code(body, {{255, u2(4), u2(1), 6, u2(1), 6}})), "ok");
  EXPECT_EQ(method("<init>", "()V", code(body, {{255, u2(4), u2(0), u2(1), 6}})),
            "Inconsistent stackmap frames at branch target 4");
}

TEST_F(Verifier, TellsAnUnreadableStackMapFromAWrongOne) {
  const auto kindWith = [this](const Blob& frame) {
    run("()V", {kReturn}, {frame});
    return hierarchy.verify(parseClassFile(build())).value().kind;
  };
  EXPECT_EQ(kindWith({252, u2(0), 8, u2(0)}), VerifyError::Kind::kClassFormatError);
  EXPECT_EQ(kindWith({253, u2(0), 8, u2(0), 9}), VerifyError::Kind::kUnreadableStackMap);
  EXPECT_EQ(kindWith({255, u2(0), u2(5), repeated(0, 5), u2(1)}), VerifyError::Kind::kClassFormatError);
  EXPECT_EQ(kindWith({255, u2(0), u2(6), repeated(0, 5)}), VerifyError::Kind::kUnreadableStackMap);
}

TEST_F(Verifier, LimitsTheWorkForOneMethod) {
  // Each pair of frames drops the last of 60,000 locals and adds one, which takes a copy of them all.
  const auto withPairs = [this](int pairs) {
    const Blob frames = {u2(1 + 2 * pairs),
                         255,
                         u2(0),
                         u2(60000),
                         repeated(0, 60000),
                         u2(0),
                         repeated({250, u2(0), 252, u2(0), 0}, pairs)};
    return method("m", "()V",
                  attribute("Code", {u2(0), u2(60000), u4(1 + 2 * pairs), repeated(kNop, 2 * pairs), kReturn, u2(0),
                                     u2(1), attribute("StackMapTable", frames)}));
  };
  EXPECT_EQ(withPairs(20), "ok");
  EXPECT_EQ(withPairs(30000), "Method is too complex to verify");
}

TEST_F(Verifier, Arrays) {
  EXPECT_EQ(run("([Z)I", {kAload0, kIconst0, kBaload, kIreturn}), "ok");
  EXPECT_EQ(run("([S)I", {kAload0, kIconst0, kIaload, kIreturn}), "Bad type on operand stack in iaload");
  EXPECT_EQ(run("([[I)[Ljava/io/Serializable;", {kAload0, kAreturn}), "ok");
  EXPECT_EQ(run("([I)[Ljava/lang/Object;", {kAload0, kAreturn}), "Bad return type");
  EXPECT_EQ(run("([B)[I", {kAload0, kAreturn}), "Bad return type");
  EXPECT_EQ(run("([I)Ljava/lang/Runnable;", {kAload0, kAreturn}), "Bad return type");
}

TEST_F(Verifier, ProtectedMembersNeedAReceiverOfThisClass) {
  const Blob clone = {kAload0, kInvokevirtual, member(Tag::kMethodref, superName, "clone", "()Ljava/lang/Object;"),
                      kReturn};
  EXPECT_EQ(run("(Lp/T;)V", clone), "ok");
  EXPECT_EQ(run("([I)V", clone), "ok");
  EXPECT_EQ(run("(Ljava/lang/String;)V", clone), "Bad access to protected data in invokevirtual");
  superName = "java/util/AbstractList";
  EXPECT_EQ(run("()V", {kNew, type(superName), kInvokespecial, constructorOf(superName), kReturn}),
            "Bad access to protected <init> method");
}

TEST_F(Verifier, LoadsOnlyWhatItMust) {
  EXPECT_EQ(run("(La/Missing;)Ljava/lang/Object;", {kAload0, kAreturn}), "ok");
  EXPECT_THAT(hierarchy.requested(), ElementsAre());
  EXPECT_EQ(run("(La/Missing;)Ljava/util/List;", {kAload0, kAreturn}), "ok");
  EXPECT_THAT(hierarchy.requested(), ElementsAre("java/util/List"));
  EXPECT_EQ(run("(La/Missing;)Ljava/lang/Number;", {kAload0, kAreturn}), "not loaded");
  EXPECT_THAT(hierarchy.requested(), ElementsAre("java/lang/Number", "a/Missing"));
}

TEST_F(Verifier, AcceptsASampleOfTheJdk) {
  int checked = 0;
  for (uint32_t i = 0; i < jdkImage().resourceCount(); i += 23) {
    const archive::JImage::Resource resource = jdkImage().resourceAt(i);
    if (resource.extension != "class" || resource.base == "module-info") continue;
    const std::string className = std::string(resource.parent) + '/' + std::string(resource.base);
    EXPECT_EQ(verify(jdkClass(className)), "ok") << className;
    checked++;
  }
  EXPECT_GT(checked, 500);
}

TEST_F(Verifier, SurvivesMutations) {
  std::mt19937 random(1);
  int refused = 0;
  for (const char* className : {"java/util/ArrayDeque", "java/util/UUID", "java/util/concurrent/FutureTask"}) {
    const std::vector<uint8_t> original = jdkClass(className);
    for (int round = 0; round < 1000; round++) {
      std::vector<uint8_t> bytes = original;
      bytes[random() % bytes.size()] ^= 1 << random() % 8;
      refused += verify(bytes) != "ok" ? 1 : 0;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace siphon::classfile
