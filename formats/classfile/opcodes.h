// The one table of Java bytecodes (JVMS chapter 6).
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// A length of 0 and a slot count of -1 mean that the operands decide.
// X(name, mnemonic, code, length, operand format, slots popped, slots pushed, traits)
// clang-format off
#define SIPHON_OPCODES(X) \
  X(Nop,             "nop",             0x00, 1, kNone,           0,  0, 0) \
  X(AconstNull,      "aconst_null",     0x01, 1, kNone,           0,  1, 0) \
  X(IconstM1,        "iconst_m1",       0x02, 1, kNone,           0,  1, 0) \
  X(Iconst0,         "iconst_0",        0x03, 1, kNone,           0,  1, 0) \
  X(Iconst1,         "iconst_1",        0x04, 1, kNone,           0,  1, 0) \
  X(Iconst2,         "iconst_2",        0x05, 1, kNone,           0,  1, 0) \
  X(Iconst3,         "iconst_3",        0x06, 1, kNone,           0,  1, 0) \
  X(Iconst4,         "iconst_4",        0x07, 1, kNone,           0,  1, 0) \
  X(Iconst5,         "iconst_5",        0x08, 1, kNone,           0,  1, 0) \
  X(Lconst0,         "lconst_0",        0x09, 1, kNone,           0,  2, 0) \
  X(Lconst1,         "lconst_1",        0x0a, 1, kNone,           0,  2, 0) \
  X(Fconst0,         "fconst_0",        0x0b, 1, kNone,           0,  1, 0) \
  X(Fconst1,         "fconst_1",        0x0c, 1, kNone,           0,  1, 0) \
  X(Fconst2,         "fconst_2",        0x0d, 1, kNone,           0,  1, 0) \
  X(Dconst0,         "dconst_0",        0x0e, 1, kNone,           0,  2, 0) \
  X(Dconst1,         "dconst_1",        0x0f, 1, kNone,           0,  2, 0) \
  X(Bipush,          "bipush",          0x10, 2, kByte,           0,  1, 0) \
  X(Sipush,          "sipush",          0x11, 3, kShort,          0,  1, 0) \
  X(Ldc,             "ldc",             0x12, 2, kPool1,          0,  1, kCanThrow) \
  X(LdcW,            "ldc_w",           0x13, 3, kPool2,          0,  1, kCanThrow) \
  X(Ldc2W,           "ldc2_w",          0x14, 3, kPool2,          0,  2, kCanThrow) \
  X(Iload,           "iload",           0x15, 2, kLocal,          0,  1, kLoadsLocal) \
  X(Lload,           "lload",           0x16, 2, kLocal,          0,  2, kLoadsLocal) \
  X(Fload,           "fload",           0x17, 2, kLocal,          0,  1, kLoadsLocal) \
  X(Dload,           "dload",           0x18, 2, kLocal,          0,  2, kLoadsLocal) \
  X(Aload,           "aload",           0x19, 2, kLocal,          0,  1, kLoadsLocal) \
  X(Iload0,          "iload_0",         0x1a, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Iload1,          "iload_1",         0x1b, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Iload2,          "iload_2",         0x1c, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Iload3,          "iload_3",         0x1d, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Lload0,          "lload_0",         0x1e, 1, kImplicitLocal,  0,  2, kLoadsLocal) \
  X(Lload1,          "lload_1",         0x1f, 1, kImplicitLocal,  0,  2, kLoadsLocal) \
  X(Lload2,          "lload_2",         0x20, 1, kImplicitLocal,  0,  2, kLoadsLocal) \
  X(Lload3,          "lload_3",         0x21, 1, kImplicitLocal,  0,  2, kLoadsLocal) \
  X(Fload0,          "fload_0",         0x22, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Fload1,          "fload_1",         0x23, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Fload2,          "fload_2",         0x24, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Fload3,          "fload_3",         0x25, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Dload0,          "dload_0",         0x26, 1, kImplicitLocal,  0,  2, kLoadsLocal) \
  X(Dload1,          "dload_1",         0x27, 1, kImplicitLocal,  0,  2, kLoadsLocal) \
  X(Dload2,          "dload_2",         0x28, 1, kImplicitLocal,  0,  2, kLoadsLocal) \
  X(Dload3,          "dload_3",         0x29, 1, kImplicitLocal,  0,  2, kLoadsLocal) \
  X(Aload0,          "aload_0",         0x2a, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Aload1,          "aload_1",         0x2b, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Aload2,          "aload_2",         0x2c, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Aload3,          "aload_3",         0x2d, 1, kImplicitLocal,  0,  1, kLoadsLocal) \
  X(Iaload,          "iaload",          0x2e, 1, kNone,           2,  1, kCanThrow) \
  X(Laload,          "laload",          0x2f, 1, kNone,           2,  2, kCanThrow) \
  X(Faload,          "faload",          0x30, 1, kNone,           2,  1, kCanThrow) \
  X(Daload,          "daload",          0x31, 1, kNone,           2,  2, kCanThrow) \
  X(Aaload,          "aaload",          0x32, 1, kNone,           2,  1, kCanThrow) \
  X(Baload,          "baload",          0x33, 1, kNone,           2,  1, kCanThrow) \
  X(Caload,          "caload",          0x34, 1, kNone,           2,  1, kCanThrow) \
  X(Saload,          "saload",          0x35, 1, kNone,           2,  1, kCanThrow) \
  X(Istore,          "istore",          0x36, 2, kLocal,          1,  0, kStoresLocal) \
  X(Lstore,          "lstore",          0x37, 2, kLocal,          2,  0, kStoresLocal) \
  X(Fstore,          "fstore",          0x38, 2, kLocal,          1,  0, kStoresLocal) \
  X(Dstore,          "dstore",          0x39, 2, kLocal,          2,  0, kStoresLocal) \
  X(Astore,          "astore",          0x3a, 2, kLocal,          1,  0, kStoresLocal) \
  X(Istore0,         "istore_0",        0x3b, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Istore1,         "istore_1",        0x3c, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Istore2,         "istore_2",        0x3d, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Istore3,         "istore_3",        0x3e, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Lstore0,         "lstore_0",        0x3f, 1, kImplicitLocal,  2,  0, kStoresLocal) \
  X(Lstore1,         "lstore_1",        0x40, 1, kImplicitLocal,  2,  0, kStoresLocal) \
  X(Lstore2,         "lstore_2",        0x41, 1, kImplicitLocal,  2,  0, kStoresLocal) \
  X(Lstore3,         "lstore_3",        0x42, 1, kImplicitLocal,  2,  0, kStoresLocal) \
  X(Fstore0,         "fstore_0",        0x43, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Fstore1,         "fstore_1",        0x44, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Fstore2,         "fstore_2",        0x45, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Fstore3,         "fstore_3",        0x46, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Dstore0,         "dstore_0",        0x47, 1, kImplicitLocal,  2,  0, kStoresLocal) \
  X(Dstore1,         "dstore_1",        0x48, 1, kImplicitLocal,  2,  0, kStoresLocal) \
  X(Dstore2,         "dstore_2",        0x49, 1, kImplicitLocal,  2,  0, kStoresLocal) \
  X(Dstore3,         "dstore_3",        0x4a, 1, kImplicitLocal,  2,  0, kStoresLocal) \
  X(Astore0,         "astore_0",        0x4b, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Astore1,         "astore_1",        0x4c, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Astore2,         "astore_2",        0x4d, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Astore3,         "astore_3",        0x4e, 1, kImplicitLocal,  1,  0, kStoresLocal) \
  X(Iastore,         "iastore",         0x4f, 1, kNone,           3,  0, kCanThrow) \
  X(Lastore,         "lastore",         0x50, 1, kNone,           4,  0, kCanThrow) \
  X(Fastore,         "fastore",         0x51, 1, kNone,           3,  0, kCanThrow) \
  X(Dastore,         "dastore",         0x52, 1, kNone,           4,  0, kCanThrow) \
  X(Aastore,         "aastore",         0x53, 1, kNone,           3,  0, kCanThrow) \
  X(Bastore,         "bastore",         0x54, 1, kNone,           3,  0, kCanThrow) \
  X(Castore,         "castore",         0x55, 1, kNone,           3,  0, kCanThrow) \
  X(Sastore,         "sastore",         0x56, 1, kNone,           3,  0, kCanThrow) \
  X(Pop,             "pop",             0x57, 1, kNone,           1,  0, 0) \
  X(Pop2,            "pop2",            0x58, 1, kNone,           2,  0, 0) \
  X(Dup,             "dup",             0x59, 1, kNone,           1,  2, 0) \
  X(DupX1,           "dup_x1",          0x5a, 1, kNone,           2,  3, 0) \
  X(DupX2,           "dup_x2",          0x5b, 1, kNone,           3,  4, 0) \
  X(Dup2,            "dup2",            0x5c, 1, kNone,           2,  4, 0) \
  X(Dup2X1,          "dup2_x1",         0x5d, 1, kNone,           3,  5, 0) \
  X(Dup2X2,          "dup2_x2",         0x5e, 1, kNone,           4,  6, 0) \
  X(Swap,            "swap",            0x5f, 1, kNone,           2,  2, 0) \
  X(Iadd,            "iadd",            0x60, 1, kNone,           2,  1, 0) \
  X(Ladd,            "ladd",            0x61, 1, kNone,           4,  2, 0) \
  X(Fadd,            "fadd",            0x62, 1, kNone,           2,  1, 0) \
  X(Dadd,            "dadd",            0x63, 1, kNone,           4,  2, 0) \
  X(Isub,            "isub",            0x64, 1, kNone,           2,  1, 0) \
  X(Lsub,            "lsub",            0x65, 1, kNone,           4,  2, 0) \
  X(Fsub,            "fsub",            0x66, 1, kNone,           2,  1, 0) \
  X(Dsub,            "dsub",            0x67, 1, kNone,           4,  2, 0) \
  X(Imul,            "imul",            0x68, 1, kNone,           2,  1, 0) \
  X(Lmul,            "lmul",            0x69, 1, kNone,           4,  2, 0) \
  X(Fmul,            "fmul",            0x6a, 1, kNone,           2,  1, 0) \
  X(Dmul,            "dmul",            0x6b, 1, kNone,           4,  2, 0) \
  X(Idiv,            "idiv",            0x6c, 1, kNone,           2,  1, kCanThrow) \
  X(Ldiv,            "ldiv",            0x6d, 1, kNone,           4,  2, kCanThrow) \
  X(Fdiv,            "fdiv",            0x6e, 1, kNone,           2,  1, 0) \
  X(Ddiv,            "ddiv",            0x6f, 1, kNone,           4,  2, 0) \
  X(Irem,            "irem",            0x70, 1, kNone,           2,  1, kCanThrow) \
  X(Lrem,            "lrem",            0x71, 1, kNone,           4,  2, kCanThrow) \
  X(Frem,            "frem",            0x72, 1, kNone,           2,  1, 0) \
  X(Drem,            "drem",            0x73, 1, kNone,           4,  2, 0) \
  X(Ineg,            "ineg",            0x74, 1, kNone,           1,  1, 0) \
  X(Lneg,            "lneg",            0x75, 1, kNone,           2,  2, 0) \
  X(Fneg,            "fneg",            0x76, 1, kNone,           1,  1, 0) \
  X(Dneg,            "dneg",            0x77, 1, kNone,           2,  2, 0) \
  X(Ishl,            "ishl",            0x78, 1, kNone,           2,  1, 0) \
  X(Lshl,            "lshl",            0x79, 1, kNone,           3,  2, 0) \
  X(Ishr,            "ishr",            0x7a, 1, kNone,           2,  1, 0) \
  X(Lshr,            "lshr",            0x7b, 1, kNone,           3,  2, 0) \
  X(Iushr,           "iushr",           0x7c, 1, kNone,           2,  1, 0) \
  X(Lushr,           "lushr",           0x7d, 1, kNone,           3,  2, 0) \
  X(Iand,            "iand",            0x7e, 1, kNone,           2,  1, 0) \
  X(Land,            "land",            0x7f, 1, kNone,           4,  2, 0) \
  X(Ior,             "ior",             0x80, 1, kNone,           2,  1, 0) \
  X(Lor,             "lor",             0x81, 1, kNone,           4,  2, 0) \
  X(Ixor,            "ixor",            0x82, 1, kNone,           2,  1, 0) \
  X(Lxor,            "lxor",            0x83, 1, kNone,           4,  2, 0) \
  X(Iinc,            "iinc",            0x84, 3, kIncrement,      0,  0, 0) \
  X(I2l,             "i2l",             0x85, 1, kNone,           1,  2, 0) \
  X(I2f,             "i2f",             0x86, 1, kNone,           1,  1, 0) \
  X(I2d,             "i2d",             0x87, 1, kNone,           1,  2, 0) \
  X(L2i,             "l2i",             0x88, 1, kNone,           2,  1, 0) \
  X(L2f,             "l2f",             0x89, 1, kNone,           2,  1, 0) \
  X(L2d,             "l2d",             0x8a, 1, kNone,           2,  2, 0) \
  X(F2i,             "f2i",             0x8b, 1, kNone,           1,  1, 0) \
  X(F2l,             "f2l",             0x8c, 1, kNone,           1,  2, 0) \
  X(F2d,             "f2d",             0x8d, 1, kNone,           1,  2, 0) \
  X(D2i,             "d2i",             0x8e, 1, kNone,           2,  1, 0) \
  X(D2l,             "d2l",             0x8f, 1, kNone,           2,  2, 0) \
  X(D2f,             "d2f",             0x90, 1, kNone,           2,  1, 0) \
  X(I2b,             "i2b",             0x91, 1, kNone,           1,  1, 0) \
  X(I2c,             "i2c",             0x92, 1, kNone,           1,  1, 0) \
  X(I2s,             "i2s",             0x93, 1, kNone,           1,  1, 0) \
  X(Lcmp,            "lcmp",            0x94, 1, kNone,           4,  1, 0) \
  X(Fcmpl,           "fcmpl",           0x95, 1, kNone,           2,  1, 0) \
  X(Fcmpg,           "fcmpg",           0x96, 1, kNone,           2,  1, 0) \
  X(Dcmpl,           "dcmpl",           0x97, 1, kNone,           4,  1, 0) \
  X(Dcmpg,           "dcmpg",           0x98, 1, kNone,           4,  1, 0) \
  X(Ifeq,            "ifeq",            0x99, 3, kBranch2,        1,  0, kBranch) \
  X(Ifne,            "ifne",            0x9a, 3, kBranch2,        1,  0, kBranch) \
  X(Iflt,            "iflt",            0x9b, 3, kBranch2,        1,  0, kBranch) \
  X(Ifge,            "ifge",            0x9c, 3, kBranch2,        1,  0, kBranch) \
  X(Ifgt,            "ifgt",            0x9d, 3, kBranch2,        1,  0, kBranch) \
  X(Ifle,            "ifle",            0x9e, 3, kBranch2,        1,  0, kBranch) \
  X(IfIcmpeq,        "if_icmpeq",       0x9f, 3, kBranch2,        2,  0, kBranch) \
  X(IfIcmpne,        "if_icmpne",       0xa0, 3, kBranch2,        2,  0, kBranch) \
  X(IfIcmplt,        "if_icmplt",       0xa1, 3, kBranch2,        2,  0, kBranch) \
  X(IfIcmpge,        "if_icmpge",       0xa2, 3, kBranch2,        2,  0, kBranch) \
  X(IfIcmpgt,        "if_icmpgt",       0xa3, 3, kBranch2,        2,  0, kBranch) \
  X(IfIcmple,        "if_icmple",       0xa4, 3, kBranch2,        2,  0, kBranch) \
  X(IfAcmpeq,        "if_acmpeq",       0xa5, 3, kBranch2,        2,  0, kBranch) \
  X(IfAcmpne,        "if_acmpne",       0xa6, 3, kBranch2,        2,  0, kBranch) \
  X(Goto,            "goto",            0xa7, 3, kBranch2,        0,  0, kBranch | kNoFallThrough) \
  X(Jsr,             "jsr",             0xa8, 3, kBranch2,        0,  1, kBranch) \
  X(Ret,             "ret",             0xa9, 2, kLocal,          0,  0, kNoFallThrough) \
  X(Tableswitch,     "tableswitch",     0xaa, 0, kTableSwitch,    1,  0, kSwitch | kNoFallThrough) \
  X(Lookupswitch,    "lookupswitch",    0xab, 0, kLookupSwitch,   1,  0, kSwitch | kNoFallThrough) \
  X(Ireturn,         "ireturn",         0xac, 1, kNone,           1,  0, kReturns | kNoFallThrough) \
  X(Lreturn,         "lreturn",         0xad, 1, kNone,           2,  0, kReturns | kNoFallThrough) \
  X(Freturn,         "freturn",         0xae, 1, kNone,           1,  0, kReturns | kNoFallThrough) \
  X(Dreturn,         "dreturn",         0xaf, 1, kNone,           2,  0, kReturns | kNoFallThrough) \
  X(Areturn,         "areturn",         0xb0, 1, kNone,           1,  0, kReturns | kNoFallThrough) \
  X(Return,          "return",          0xb1, 1, kNone,           0,  0, kReturns | kNoFallThrough) \
  X(Getstatic,       "getstatic",       0xb2, 3, kPool2,          0, -1, kCanThrow) \
  X(Putstatic,       "putstatic",       0xb3, 3, kPool2,         -1,  0, kCanThrow) \
  X(Getfield,        "getfield",        0xb4, 3, kPool2,          1, -1, kCanThrow) \
  X(Putfield,        "putfield",        0xb5, 3, kPool2,         -1,  0, kCanThrow) \
  X(Invokevirtual,   "invokevirtual",   0xb6, 3, kPool2,         -1, -1, kInvoke | kCanThrow) \
  X(Invokespecial,   "invokespecial",   0xb7, 3, kPool2,         -1, -1, kInvoke | kCanThrow) \
  X(Invokestatic,    "invokestatic",    0xb8, 3, kPool2,         -1, -1, kInvoke | kCanThrow) \
  X(Invokeinterface, "invokeinterface", 0xb9, 5, kInterface,     -1, -1, kInvoke | kCanThrow) \
  X(Invokedynamic,   "invokedynamic",   0xba, 5, kDynamic,       -1, -1, kInvoke | kCanThrow) \
  X(New,             "new",             0xbb, 3, kPool2,          0,  1, kCanThrow) \
  X(Newarray,        "newarray",        0xbc, 2, kArrayType,      1,  1, kCanThrow) \
  X(Anewarray,       "anewarray",       0xbd, 3, kPool2,          1,  1, kCanThrow) \
  X(Arraylength,     "arraylength",     0xbe, 1, kNone,           1,  1, kCanThrow) \
  X(Athrow,          "athrow",          0xbf, 1, kNone,           1,  0, kCanThrow | kNoFallThrough) \
  X(Checkcast,       "checkcast",       0xc0, 3, kPool2,          1,  1, kCanThrow) \
  X(Instanceof,      "instanceof",      0xc1, 3, kPool2,          1,  1, kCanThrow) \
  X(Monitorenter,    "monitorenter",    0xc2, 1, kNone,           1,  0, kCanThrow) \
  X(Monitorexit,     "monitorexit",     0xc3, 1, kNone,           1,  0, kCanThrow) \
  X(Wide,            "wide",            0xc4, 0, kWide,          -1, -1, 0) \
  X(Multianewarray,  "multianewarray",  0xc5, 4, kMultiArray,    -1,  1, kCanThrow) \
  X(Ifnull,          "ifnull",          0xc6, 3, kBranch2,        1,  0, kBranch) \
  X(Ifnonnull,       "ifnonnull",       0xc7, 3, kBranch2,        1,  0, kBranch) \
  X(GotoW,           "goto_w",          0xc8, 5, kBranch4,        0,  0, kBranch | kNoFallThrough) \
  X(JsrW,            "jsr_w",           0xc9, 5, kBranch4,        0,  1, kBranch)
// clang-format on

namespace siphon::classfile {

enum class Opcode : uint8_t {
#define SIPHON_OPCODE_ENUM(name, mnemonic, code, ...) k##name = (code),
  SIPHON_OPCODES(SIPHON_OPCODE_ENUM)
#undef SIPHON_OPCODE_ENUM
};

inline constexpr int kOpcodeCount = 202;

enum class OperandFormat : uint8_t {
  kNone,
  kImplicitLocal,  // The _0 to _3 forms.
  kByte,           // s1 value
  kShort,          // s2 value
  kLocal,          // u1 local; u2 after `wide`
  kIncrement,      // u1 local, s1 amount; u2 and s2 after `wide`
  kPool1,          // u1 constant
  kPool2,          // u2 constant
  kBranch2,        // s2 offset
  kBranch4,        // s4 offset
  kArrayType,      // u1 BasicType
  kInterface,      // u2 constant, u1 argument slots, 0
  kDynamic,        // u2 constant, 0, 0
  kMultiArray,     // u2 constant, u1 dimensions
  kTableSwitch,
  kLookupSwitch,
  kWide,
};

inline constexpr uint8_t kBranch = 1;  ///< Has one branch target: if*, goto, jsr.
inline constexpr uint8_t kSwitch = 2;
inline constexpr uint8_t kNoFallThrough = 4;  ///< jsr does fall through, when its subroutine returns.
inline constexpr uint8_t kCanThrow = 8;
inline constexpr uint8_t kReturns = 16;
inline constexpr uint8_t kInvoke = 32;
inline constexpr uint8_t kLoadsLocal = 64;    ///< The xload family; not iinc or ret.
inline constexpr uint8_t kStoresLocal = 128;  ///< The xstore family; not iinc.

struct OpcodeInfo {
  uint8_t length = 0;
  OperandFormat format = OperandFormat::kNone;
  int8_t pops = 0;
  int8_t pushes = 0;
  uint8_t traits = 0;
};

/// Indexed by any byte: one that is no opcode has length 0 and no traits.
inline constexpr std::array<OpcodeInfo, 256> kOpcodeInfo = {{
#define SIPHON_OPCODE_INFO(name, mnemonic, code, length, format, pops, pushes, traits) \
  {length, OperandFormat::format, pops, pushes, traits},
    SIPHON_OPCODES(SIPHON_OPCODE_INFO)
#undef SIPHON_OPCODE_INFO
}};

constexpr bool isDefined(Opcode opcode) { return static_cast<int>(opcode) < kOpcodeCount; }
constexpr const OpcodeInfo& opcodeInfo(Opcode opcode) { return kOpcodeInfo[static_cast<uint8_t>(opcode)]; }
/// Whether the opcode has any of `traits`.
constexpr bool hasTrait(Opcode opcode, uint8_t traits) { return (opcodeInfo(opcode).traits & traits) != 0; }

/// Such as "iload_0"; empty for a byte that is no opcode.
std::string_view mnemonic(Opcode opcode);

}  // namespace siphon::classfile
