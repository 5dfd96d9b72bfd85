#include "vm/jit/builder/intrinsics.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "formats/archive/jimage.h"
#include "formats/classfile/class_file.h"

namespace siphon::jit {
namespace {

// A row that names no method is never used, and nothing but speed would show it.
TEST(IntrinsicTable, NamesMethodsOfTheLibrary) {
  std::string error;
  const archive::JImage image = archive::JImage::open(SIPHON_JDK "/lib/modules", error).value();
  ASSERT_FALSE(intrinsicTable().empty());
  for (const Intrinsic& row : intrinsicTable()) {
    const auto resource = image.findClass("java.base", row.className);
    ASSERT_TRUE(resource) << row.className;
    std::vector<uint8_t> buffer;
    const classfile::ClassFile file = classfile::parseClassFile(image.read(resource.value(), buffer).value());
    auto isRow = [&](const classfile::Member& method) {
      return file.nameOf(method) == row.name && file.descriptorOf(method) == row.descriptor;
    };
    EXPECT_TRUE(std::any_of(file.methods.begin(), file.methods.end(), isRow))
        << row.className << '.' << row.name << row.descriptor;
  }
}

TEST(IntrinsicTable, NamesEachMethodOnce) {
  std::set<std::tuple<std::string_view, std::string, std::string>> seen;
  for (const Intrinsic& row : intrinsicTable()) {
    EXPECT_TRUE(seen.emplace(row.className, row.name, row.descriptor).second) << row.className << '.' << row.name;
  }
}

}  // namespace
}  // namespace siphon::jit
