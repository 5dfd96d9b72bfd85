#include <array>

#include "vm/jit/builder/intrinsics.h"
#include "vm/jit/routines/arrays.h"
#include "vm/jit/routines/base64.h"
#include "vm/jit/routines/big_integers.h"
#include "vm/jit/routines/checksums.h"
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
constexpr std::string_view kCodeBook = "com/sun/crypto/provider/ElectronicCodeBook";
constexpr std::string_view kChaining = "com/sun/crypto/provider/CipherBlockChaining";
constexpr std::string_view kCrc32 = "java/util/zip/CRC32";
constexpr std::string_view kCrc32c = "java/util/zip/CRC32C";
constexpr std::string_view kAdler32 = "java/util/zip/Adler32";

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

template <auto kRoutine>
constexpr IntrinsicBody kCipher = kWriting<kRoutine, hasCipherInstructions>;

/// Passes the first `kCount` arguments after the receiver. A routine takes at most six.
template <auto kRoutine, size_t kCount>
bool withoutReceiver(IntrinsicCall& call) {
  return call.returns(call.callRoutine(Op::kCallLeaf, kRoutine, call.arguments().subspan(1, kCount)));
}

/// Most strings differ within their first word. That of an empty one is not its own, but may be read.
bool compareLatin1(IntrinsicCall& call) {
  Writer& out = call.out;
  auto smaller = [&](Node* a, Node* b) { return out.select({Cond::kLess, a, b}, a, b); };
  Node* known = call.graph.intConstant(sizeof(int64_t));
  Node* words[2];
  for (size_t i = 0; i < 2; i++) {
    call.requireNotNull(call.argument(i));
    known = smaller(out.arrayLength(call.argument(i)), known);
    words[i] = call.accessRaw(BasicType::kLong, call.argument(i), call.graph.longConstant(Array::kDataOffset));
  }
  Node* bit = out.add(Op::kTrailingZeros, Type::kInt, {out.binary(Op::kXor, words[0], words[1])});
  auto difference = [&] {
    Node* shift = out.binary(Op::kAnd, bit, -8);
    auto byteOf = [&](Node* word) {
      return out.binary(Op::kAnd, out.convert(out.binary(Op::kUshr, word, shift), Type::kInt), UINT8_MAX);
    };
    return out.binary(Op::kSub, byteOf(words[0]), byteOf(words[1]));
  };
  return call.returnsIf({Cond::kLess, out.binary(Op::kUshr, bit, 3), known}, 0.7F, difference) ||
         call.returns(call.out.callLeaf(Op::kCallPure, compareStrings<uint8_t>, Type::kInt, call.arguments()));
}

bool utf16ToBytes(IntrinsicCall& call) {
  Node* length = call.argument(2);
  call.require({Cond::kBelow, length, call.graph.intConstant(Array::kMaxLength / 2)});
  Node* bytes = call.allocate(call.graph.classConstant(primitiveArrayClass(BasicType::kByte)), BasicType::kByte,
                              call.out.binary(Op::kShl, length, 1));
  call.callRoutine(Op::kCallLeaf, utf16OfChars, std::array{call.argument(0), call.argument(1), length, bytes});
  return call.returns(bytes);
}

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
  table.insert(
      table.end(),
      {
          {kLatin1, "compareTo", "([B[B)I", compareLatin1},
          {kLatin1, "compareToUTF16", "([B[B)I", kReading<compareLatin1ToUtf16>},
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
          {kUtf16, "getChars", "([BII[CI)V", kWriting<charsOfUtf16>},
          {kUtf16, "toBytes", "([CII)[B", utf16ToBytes},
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
          {"java/util/Arrays", "fill", "([Ljava/lang/Object;Ljava/lang/Object;)V", kWriting<fillObjects>},
          {"java/util/Arrays", "fill", "([Ljava/lang/Object;IILjava/lang/Object;)V", kWriting<fillObjectRange>},
          {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I",
           kReading<mismatch>},
          {"jdk/internal/misc/Unsafe", "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V",
           withoutReceiver<copyMemory, 5>},
          {"jdk/internal/misc/Unsafe", "copySwapMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V",
           withoutReceiver<copySwapMemory, 6>},
          {"java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", withoutReceiver<encodeBase64, 6>},
          {"java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", withoutReceiver<decodeBase64, 6>},

          {kCrc32, "update", "(II)I", kReading<crc32OfByte>},
          {kCrc32, "updateBytes0", "(I[BII)I", kReading<checksumOfArray<Checksum::kCrc32>, hasIsal>},
          {kCrc32, "updateByteBuffer0", "(IJII)I", kReading<checksumOfMemory<Checksum::kCrc32>, hasIsal>},
          {kAdler32, "update", "(II)I", kReading<adler32OfByte>},
          {kAdler32, "updateBytes", "(I[BII)I", kReading<checksumOfArray<Checksum::kAdler32>>},
          {kAdler32, "updateByteBuffer", "(IJII)I", kReading<checksumOfMemory<Checksum::kAdler32>>},
          {kCrc32c, "updateBytes", "(I[BII)I", kReading<checksumOfArray<Checksum::kCrc32c>, hasIsal>},
          {kCrc32c, "updateDirectByteBuffer", "(IJII)I", kReading<checksumOfMemory<Checksum::kCrc32c>, hasIsal>},

          {"sun/security/provider/DigestBase", "implCompressMultiBlock0", "([BII)I", kWriting<digestBlocks, hasNettle>},
          {"sun/security/provider/MD5", "implCompress0", "([BI)V", kWriting<digestBlock, hasNettle>},
          {"sun/security/provider/SHA", "implCompress0", "([BI)V", kWriting<digestBlock, hasNettle>},
          {"sun/security/provider/SHA2", "implCompress0", "([BI)V", kWriting<digestBlock, hasNettle>},
          {"sun/security/provider/SHA5", "implCompress0", "([BI)V", kWriting<digestBlock, hasNettle>},

          {kAes, "implEncryptBlock", "([BI[BI)V", kCipher<aesBlock<Direction::kEncrypt>>},
          {kAes, "implDecryptBlock", "([BI[BI)V", kCipher<aesBlock<Direction::kDecrypt>>},
          {kCodeBook, "implECBEncrypt", "([BII[BI)I", kCipher<aesCodeBook<Direction::kEncrypt>>},
          {kCodeBook, "implECBDecrypt", "([BII[BI)I", kCipher<aesCodeBook<Direction::kDecrypt>>},
          {kChaining, "implEncrypt", "([BII[BI)I", kCipher<aesEncryptChained>},
          {kChaining, "implDecrypt", "([BII[BI)I", kCipher<aesDecryptChained>},
          {"com/sun/crypto/provider/CounterMode", "implCrypt", "([BII[BI)I", kCipher<aesCounter>},
          {"com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V", kCipher<ghashBlocks>},

          {kBigInteger, "implMultiplyToLen", "([II[II[I)[I", multiplyToLength},
          {kBigInteger, "implSquareToLen", "([II[II)[I", squareToLength},
          {kBigInteger, "implMontgomeryMultiply", "([I[I[IIJ[I)[I", montgomery},
          {kBigInteger, "implMontgomerySquare", "([I[IIJ[I)[I", montgomery},
      });
}

}  // namespace siphon::jit
