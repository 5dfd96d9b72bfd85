// StringConcatFactory.makeConcatWithConstants, as straight calls of the helpers that the library's method handles use:
// measure each piece, allocate the bytes once, and fill them from the end. A long carries both index and coder.
#include <optional>
#include <utility>

#include "formats/classfile/modified_utf8.h"
#include "vm/runtime/call_sites/site_linking.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/method_handles.h"

namespace siphon {
namespace {

using classfile::MethodDescriptor;
using classfile::Opcode;
using classfile::Tag;

constexpr char kArgumentMark = '\1';
constexpr char kConstantMark = '\2';
constexpr int kMaxSlots = 200;
constexpr int kMaxStack = 8;
constexpr int64_t kUtf16Bit = int64_t{1} << 32;
constexpr std::string_view kHelper = "java/lang/StringConcatHelper";
constexpr std::string_view kString = "Ljava/lang/String;";

constinit LibraryClass helperClass(kHelper);

struct Piece {
  /// The text before the argument.
  std::string prefix;
  BasicType type;
  int slot;
};

struct Recipe {
  std::vector<Piece> pieces;
  std::string suffix;
  int slots = 0;
};

std::optional<Recipe> parseRecipe(const DynamicSite& site) {
  if (!site.has(0, Tag::kString)) return std::nullopt;
  Recipe recipe;
  auto parameter = MethodDescriptor(site.descriptor).begin();
  uint32_t nextConstant = 1;
  for (const char letter : site.from.constants.string(site.arguments[0])) {
    if (letter == kArgumentMark) {
      if (parameter == nullptr) return std::nullopt;
      recipe.pieces.push_back({std::exchange(recipe.suffix, {}), (*parameter).type, recipe.slots});
      recipe.slots += slotCount((*parameter).type);
      ++parameter;
    } else if (letter == kConstantMark) {
      if (!site.has(nextConstant, Tag::kString)) return std::nullopt;
      recipe.suffix += site.from.constants.string(site.arguments[nextConstant++]);
    } else {
      recipe.suffix += letter;
    }
    if (recipe.suffix.size() > UINT16_MAX) return std::nullopt;
  }
  const bool fits = parameter == nullptr && parameter.result().text == kString && nextConstant == site.arguments.size();
  if (!fits || recipe.pieces.empty() || recipe.slots > kMaxSlots) return std::nullopt;
  return recipe;
}

void callValueOf(CodeWriter& code, BasicType type) {
  const BasicType passed = type == BasicType::kByte || type == BasicType::kShort ? BasicType::kInt : type;
  code.invoke(Opcode::kInvokestatic, "java/lang/String", "valueOf",
              fmt::format("({}){}", descriptorChar(passed), kString));
}

/// One argument alone, or two strings in all.
bool writeShortForm(CodeWriter& code, const Recipe& recipe) {
  size_t count = recipe.suffix.empty() ? 0 : 1;
  bool hasPrimitive = false;
  for (const Piece& piece : recipe.pieces) {
    count += piece.prefix.empty() ? 1 : 2;
    hasPrimitive |= isPrimitive(piece.type);
  }
  if (count > (hasPrimitive ? 1 : 2)) return false;

  for (const Piece& piece : recipe.pieces) {
    if (!piece.prefix.empty()) code.pushString(piece.prefix);
    code.load(piece.type, piece.slot);
  }
  if (!recipe.suffix.empty()) code.pushString(recipe.suffix);
  if (hasPrimitive) {
    callValueOf(code, recipe.pieces[0].type);
  } else if (count == 1) {
    code.invoke(Opcode::kInvokestatic, kHelper, "newStringOf", "(Ljava/lang/Object;)Ljava/lang/String;");
  } else {
    code.invoke(Opcode::kInvokestatic, kHelper, "simpleConcat",
                "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/String;");
  }
  return true;
}

/// Replaces an object or a floating-point number by its text.
void stringify(CodeWriter& code, Piece& piece) {
  const bool isFloating = piece.type == BasicType::kFloat || piece.type == BasicType::kDouble;
  if (isPrimitive(piece.type) && !isFloating) return;
  code.load(piece.type, piece.slot);
  if (isFloating) {
    callValueOf(code, piece.type);
  } else {
    code.invoke(Opcode::kInvokestatic, kHelper, "stringOf", "(Ljava/lang/Object;)Ljava/lang/String;");
  }
  piece.type = BasicType::kReference;
  code.store(piece.type, piece.slot);
}

std::string descriptorOf(BasicType type) {
  return isPrimitive(type) ? std::string(1, descriptorChar(type)) : std::string(kString);
}

int64_t measureConstants(const Recipe& recipe) {
  std::string all = recipe.suffix;
  for (const Piece& piece : recipe.pieces) all += piece.prefix;
  const classfile::Utf16Shape shape = classfile::measureUtf16(all);
  return static_cast<int64_t>(shape.length) | (shape.isLatin1 ? 0 : kUtf16Bit);
}

/// The index, the bytes and the value are on the stack; leaves the new index.
void prepend(CodeWriter& code, BasicType type, std::string_view prefix) {
  if (prefix.empty()) {
    code.op(Opcode::kAconstNull);
  } else {
    code.pushString(prefix);
  }
  code.invoke(Opcode::kInvokestatic, kHelper, "prepend", fmt::format("(J[B{}{})J", descriptorOf(type), kString));
}

void writeGeneralForm(CodeWriter& code, Recipe& recipe) {
  const int bytesSlot = recipe.slots;
  for (Piece& piece : recipe.pieces) stringify(code, piece);

  code.invoke(Opcode::kInvokestatic, kHelper, "initialCoder", "()J");
  code.pushLong(measureConstants(recipe));
  code.op(Opcode::kLor);
  for (const Piece& piece : recipe.pieces) {
    code.load(piece.type, piece.slot);
    code.invoke(Opcode::kInvokestatic, kHelper, "mix", fmt::format("(J{})J", descriptorOf(piece.type)));
  }
  code.op(Opcode::kDup2);
  code.invoke(Opcode::kInvokestatic, kHelper, "newArray", "(J)[B");
  code.store(BasicType::kReference, bytesSlot);

  if (!recipe.suffix.empty()) {
    code.load(BasicType::kReference, bytesSlot);
    code.pushString(recipe.suffix);
    prepend(code, BasicType::kReference, {});
  }
  for (auto piece = recipe.pieces.rbegin(); piece != recipe.pieces.rend(); ++piece) {
    code.load(BasicType::kReference, bytesSlot);
    code.load(piece->type, piece->slot);
    prepend(code, piece->type, piece->prefix);
  }
  code.store(BasicType::kLong, bytesSlot + 1);
  code.load(BasicType::kReference, bytesSlot);
  code.load(BasicType::kLong, bytesSlot + 1);
  code.invoke(Opcode::kInvokestatic, kHelper, "newString", "([BJ)Ljava/lang/String;");
}

}  // namespace

Result<const CallTarget*> linkConcatenation(Thread& thread, const DynamicSite& site) {
  std::optional<Recipe> recipe = parseRecipe(site);
  if (!recipe) return nullptr;
  SIPHON_TRY(resolveSignature(thread, site.from, site.descriptor));

  // The class is the boot loader's, to reach the helpers, so its descriptor names none of the caller's types.
  std::string descriptor = "(";
  for (const Piece& piece : recipe->pieces) {
    descriptor += isPrimitive(piece.type) ? descriptorOf(piece.type) : "Ljava/lang/Object;";
  }
  descriptor.append(")").append(kString);

  ClassWriter writer("java/lang/String$$Concat");
  CodeWriter code(writer, recipe->slots + 3, kMaxStack);
  if (!writeShortForm(code, *recipe)) writeGeneralForm(code, *recipe);
  code.returnValue(BasicType::kReference);
  writer.addMethod(kSiteMethodFlags, kSiteMethodName, descriptor, code);
  Class& host = *SIPHON_TRY(helperClass.initialize(thread));
  return siteMethodOf(*SIPHON_TRY(defineSiteClass(thread, writer, host, site.from)));
}

}  // namespace siphon
