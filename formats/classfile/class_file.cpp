#include "formats/classfile/class_file.h"

#include <algorithm>

namespace siphon::classfile {
namespace {

/// The bytes after the tag, for a Utf8 up to its text; 0 for an unknown tag.
constexpr size_t constantSize(Tag tag) {
  switch (tag) {
    case Tag::kUtf8:
    case Tag::kClass:
    case Tag::kString:
    case Tag::kMethodType:
    case Tag::kModule:
    case Tag::kPackage:
      return 2;
    case Tag::kMethodHandle:
      return 3;
    case Tag::kInteger:
    case Tag::kFloat:
    case Tag::kFieldref:
    case Tag::kMethodref:
    case Tag::kInterfaceMethodref:
    case Tag::kNameAndType:
    case Tag::kDynamic:
    case Tag::kInvokeDynamic:
      return 4;
    case Tag::kLong:
    case Tag::kDouble:
      return 8;
    default:
      return 0;
  }
}

class Parser {
 public:
  explicit Parser(ClassFile& file) : file_(file), reader_(file.bytes) {}

  ParseError parse() {
    if (reader_.u4() != kMagic && !reader_.failed()) return ParseError::kBadMagic;
    file_.minorVersion = reader_.u2();
    file_.majorVersion = reader_.u2();
    if (enter(Section::kConstantPool) && !readConstants()) return ParseError::kBadConstantTag;
    if (enter(Section::kHeader)) {
      file_.flags = {reader_.u2()};
      file_.thisClass = reader_.u2();
      file_.superClass = reader_.u2();
      file_.interfaces = IndexTable::read(reader_);
    }
    if (enter(Section::kFields)) readMembers(file_.fields);
    if (enter(Section::kMethods)) readMembers(file_.methods);
    if (enter(Section::kAttributes)) file_.attributes = Attributes::read(reader_);
    if (!enter(Section::kEnd)) return ParseError::kTruncated;
    return reader_.finished() ? ParseError::kNone : ParseError::kExtraBytes;
  }

 private:
  uint32_t mark() { return file_.stoppedAt = static_cast<uint32_t>(reader_.position() - file_.bytes.data()); }

  bool enter(Section section) {
    if (reader_.failed()) return false;
    file_.stoppedIn = section;
    mark();
    return true;
  }

  /// False at an unknown tag.
  bool readConstants() {
    const uint32_t count = reader_.u2();
    file_.poolOffsets.resize(count);
    for (uint32_t index = 1; index < count; index++) {
      const uint32_t offset = mark();
      const auto tag = static_cast<Tag>(reader_.u1());
      const size_t size = tag == Tag::kUtf8 ? reader_.u2() : constantSize(tag);
      reader_.skip(size);
      if (reader_.failed()) break;
      if (size == 0 && tag != Tag::kUtf8) return false;
      file_.poolOffsets[index] = offset;
      if (tag == Tag::kLong || tag == Tag::kDouble) index++;
    }
    return true;
  }

  void readMembers(std::vector<Member>& members) {
    constexpr size_t kSmallestMember = 8;
    const size_t count = reader_.u2();
    members.reserve(std::min(count, reader_.remaining() / kSmallestMember));
    while (members.size() < count) {
      mark();
      const Member member = Member::read(reader_);
      if (reader_.failed()) return;
      members.push_back(member);
    }
  }

  ClassFile& file_;
  ByteReader reader_;
};

}  // namespace

std::optional<Code> ClassFile::codeOf(const Member& method) const {
  const std::optional<Attribute> code = findAttribute(method.attributes, pool(), AttributeKind::kCode);
  if (!code) return std::nullopt;
  return code->as<Code>();
}

ClassFile parseClassFile(Bytes bytes) {
  ClassFile file;
  file.bytes = bytes;
  file.error = Parser(file).parse();
  return file;
}

}  // namespace siphon::classfile
