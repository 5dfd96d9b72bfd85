// A class hierarchy over the JDK's image, for running the verifier without a VM.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/archive/jimage.h"
#include "formats/classfile/descriptor.h"
#include "formats/classfile/verifier/verifier.h"

namespace siphon::classfile {

inline const archive::JImage& jdkImage() {
  static std::string error;
  static const archive::JImage image = archive::JImage::open(SIPHON_JDK "/lib/modules", error).value();
  return image;
}

/// Empty if the JDK has no such class.
inline std::vector<uint8_t> jdkClass(std::string_view name) {
  const auto resource = jdkImage().findClass(jdkImage().moduleOfPackage(packageOf(name)), name);
  if (!resource) return {};
  std::vector<uint8_t> buffer;
  const Bytes bytes = jdkImage().read(*resource, buffer).value();
  return {bytes.begin(), bytes.end()};
}

class TestHierarchy : public ClassHierarchy {
 public:
  std::optional<VerifyError> verify(const ClassFile& file) {
    current_ = &file;
    requested_.clear();
    return verifyClass(file, *this);
  }
  /// What the last verification asked to load, in order.
  const std::vector<std::string>& requested() const { return requested_; }

  ClassRef current() override { return current_; }
  ClassRef load(std::string_view name) override { return find(requested_.emplace_back(name)); }
  std::string_view nameOf(ClassRef type) override { return fileOf(type).name(); }
  ClassRef superclassOf(ClassRef type) override { return find(std::string(fileOf(type).superName())); }
  bool isInterface(ClassRef type) override { return fileOf(type).flags.isInterface(); }
  bool isInCurrentPackage(ClassRef type) override { return packageOf(nameOf(type)) == packageOf(current_->name()); }

  FoundMember findMember(ClassRef type, std::string_view name, std::string_view descriptor) override {
    for (; type != nullptr; type = superclassOf(type)) {
      const ClassFile& file = fileOf(type);
      for (const Member& member : descriptor.starts_with('(') ? file.methods : file.fields) {
        if (file.nameOf(member) == name && file.descriptorOf(member) == descriptor) return {type, member.flags};
      }
    }
    return {};
  }

 protected:
  virtual ClassRef find(const std::string& name) { return name == current_->name() ? current_ : classOf(name); }
  ClassRef classOf(const std::string& name) {
    auto [entry, isNew] = classes_.try_emplace(name);
    auto& [bytes, file] = entry->second;
    if (isNew) file = parseClassFile(bytes = bytesOf(name));
    return file.ok() ? &file : nullptr;
  }
  virtual std::vector<uint8_t> bytesOf(const std::string& name) { return jdkClass(name); }

 private:
  static const ClassFile& fileOf(ClassRef type) { return *static_cast<const ClassFile*>(type); }

  const ClassFile* current_ = nullptr;
  std::map<std::string, std::pair<std::vector<uint8_t>, ClassFile>> classes_;
  std::vector<std::string> requested_;
};

}  // namespace siphon::classfile
