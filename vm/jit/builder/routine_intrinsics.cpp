#include <array>

#include "vm/jit/builder/intrinsics.h"
#include "vm/jit/routines/arrays.h"
#include "vm/jit/routines/big_integers.h"
#include "vm/jit/routines/ciphers.h"
#include "vm/jit/routines/digests.h"
#include "vm/jit/routines/strings.h"
#include "vm/object/mirror.h"

// The methods that are a call of one of routines/.
namespace siphon::jit {
namespace {

using namespace routines;

constexpr std::string_view kLatin1 = "java/lang/StringLatin1";
constexpr std::string_view kUtf16 = "java/lang/StringUTF16";
constexpr std::string_view kCoding = "java/lang/StringCoding";
constexpr std::string_view kBigInteger = "java/math/BigInteger";
constexpr std::string_view kAes = "com/sun/crypto/provider/AESCrypt";

template <auto kRoutine, Op kOp, bool (*kIsAvailable)()>
bool passArguments(IntrinsicCall& call) {
  if constexpr (kIsAvailable != nullptr) {
    if (!call.graph.queries.isAvailable(kIsAvailable)) return false;
  }
  Node* result = call.callRoutine(kOp, kRoutine, call.arguments());
  return call.returns(call.row.descriptor.ends_with('Z') ? call.out.narrow(result, BasicType::kBoolean) : result);
}

template <auto kRoutine, bool (*kIsAvailable)() = nullptr>
constexpr IntrinsicBody kReading = passArguments<kRoutine, Op::kCallPure, kIsAvailable>;
template <auto kRoutine, bool (*kIsAvailable)() = nullptr>
constexpr IntrinsicBody kWriting = passArguments<kRoutine, Op::kCallLeaf, kIsAvailable>;

/// Converting short numbers costs more than the Java loop.
void requireLongEnough(IntrinsicCall& call, Node* length) {
  constexpr int kMinInts = 6;
  call.require({Cond::kGreaterOrEqual, length, call.graph.intConstant(kMinInts)}, 0.5F);
}

/// Its callers take the array that it returns, so it need not be the one that they offer.
bool multiplyToLength(IntrinsicCall& call) {
  if (!call.graph.queries.isAvailable(hasGmp)) return false;
  requireLongEnough(call, call.argument(1));
  requireLongEnough(call, call.argument(3));
  Node* product = call.allocate(call.graph.classConstant(primitiveArrayClass(BasicType::kInt)), BasicType::kInt,
                                call.out.binary(Op::kAdd, call.argument(1), call.argument(3)));
  call.callRoutine(Op::kCallLeaf, multiplyMagnitudes,
                   std::array{call.argument(0), call.argument(1), call.argument(2), call.argument(3), product});
  return call.returns(product);
}

bool squareToLength(IntrinsicCall& call) {
  if (!call.graph.queries.isAvailable(hasGmp)) return false;
  Arguments given = call.arguments();
  requireLongEnough(call, given[1]);
  call.callRoutine(Op::kCallLeaf, multiplyMagnitudes, std::array{given[0], given[1], given[0], given[1], given[2]});
  return call.returns(given[2]);
}

/// A square has one operand in place of two.
bool montgomery(IntrinsicCall& call) {
  if (!call.graph.queries.isAvailable(hasGmp)) return false;
  Arguments rest = call.arguments().last(5);
  call.callRoutine(Op::kCallLeaf, montgomeryMultiply,
                   std::array{call.argument(0), rest[0], rest[1], rest[2], rest[3], rest[4]});
  return call.returns(rest[4]);
}

}  // namespace

void addRoutineIntrinsics(IntrinsicTable& table) {
  table.insert(table.end(),
               {
                   {kLatin1, "equals", "([B[B)Z", kReading<bytesEqual>},
                   {kLatin1, "compareTo", "([B[B)I", kReading<compareStrings<uint8_t>>},
                   {kLatin1, "hashCode", "([B)I", kReading<polynomialHash<uint8_t>>},
                   {kLatin1, "indexOfChar", "([BIII)I", kReading<indexOfChar<uint8_t>>},
                   {kLatin1, "indexOf", "([BI[BII)I", kReading<indexOfString<uint8_t, uint8_t>>},
                   {kLatin1, "inflate", "([BI[CII)V", kWriting<inflate<1>>},
                   {kLatin1, "inflate", "([BI[BII)V", kWriting<inflate<2>>},
                   {kUtf16, "hashCode", "([B)I", kReading<polynomialHash<char16_t>>},
                   {kUtf16, "compareTo", "([B[B)I", kReading<compareStrings<char16_t>>},
                   {kUtf16, "indexOfChar", "([BIII)I", kReading<indexOfChar<char16_t>>},
                   {kUtf16, "indexOfUnsafe", "([BI[BII)I", kReading<indexOfString<char16_t, char16_t>>},
                   {kUtf16, "indexOfLatin1Unsafe", "([BI[BII)I", kReading<indexOfString<char16_t, uint8_t>>},
                   {kUtf16, "compress", "([CI[BII)I", kWriting<compress<1>>},
                   {kUtf16, "compress", "([BI[BII)I", kWriting<compress<2>>},
                   {kCoding, "hasNegatives", "([BII)Z", kReading<hasNegatives>},
                   {kCoding, "implEncodeAsciiArray", "([CI[BII)I", kWriting<encode<1, 0x7F>>},
                   {kCoding, "implEncodeISOArray", "([BI[BII)I", kWriting<encode<2, 0xFF>>},
                   {"sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", kWriting<encode<1, 0xFF>>},

                   {"java/util/Arrays", "hashCode", "([B)I", kReading<polynomialHash<int8_t>>},
                   {"java/util/Arrays", "hashCode", "([I)I", kReading<polynomialHash<int32_t>>},
                   {"java/util/Arrays", "fill", "([BB)V", kWriting<fillBytes>},
                   {"java/util/Arrays", "fill", "([BIIB)V", kWriting<fillByteRange>},
                   {"jdk/internal/util/ArraysSupport", "vectorizedMismatch",
                    "(Ljava/lang/Object;JLjava/lang/Object;JII)I", kReading<mismatch>},

                   {"java/util/zip/CRC32", "updateBytes0", "(I[BII)I", kReading<crc32>},
                   {"java/util/zip/Adler32", "updateBytes", "(I[BII)I", kReading<adler32>},
                   {"java/util/zip/CRC32C", "updateBytes", "(I[BII)I", kReading<crc32c>},
                   {"sun/security/provider/MD5", "implCompress0", "([BI)V", kWriting<md5Block, hasNettle>},
                   {"sun/security/provider/SHA", "implCompress0", "([BI)V", kWriting<sha1Block, hasNettle>},
                   {"sun/security/provider/SHA2", "implCompress0", "([BI)V", kWriting<sha256Block, hasNettle>},
                   {"sun/security/provider/SHA5", "implCompress0", "([BI)V", kWriting<sha512Block, hasNettle>},
                   {kAes, "implEncryptBlock", "([BI[BI)V", kWriting<aesEncryptBlock, hasCipherInstructions>},
                   {kAes, "implDecryptBlock", "([BI[BI)V", kWriting<aesDecryptBlock, hasCipherInstructions>},
                   {"com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V",
                    kWriting<ghashBlocks, hasCipherInstructions>},

                   {kBigInteger, "implMultiplyToLen", "([II[II[I)[I", multiplyToLength},
                   {kBigInteger, "implSquareToLen", "([II[II)[I", squareToLength},
                   {kBigInteger, "implMontgomeryMultiply", "([I[I[IIJ[I)[I", montgomery},
                   {kBigInteger, "implMontgomerySquare", "([I[IIJ[I)[I", montgomery},
               });
}

}  // namespace siphon::jit
