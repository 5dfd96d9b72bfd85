#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <random>

#include "formats/archive/decoding.h"
#include "formats/archive/jimage.h"
#include "formats/archive/zip_file.h"

namespace siphon::archive {
namespace {

using namespace std::string_literals;

std::string little(uint64_t value, size_t size) { return {reinterpret_cast<const char*>(&value), size}; }

/// An archive with a stored "a" and a deflated "dir/b". Checksums are left zero.
std::string makeZip(bool zip64, const std::string& comment = "") {
  std::string body;
  std::string directory;
  const auto add = [&](const std::string& name, int method, const std::string& data, size_t size) {
    const auto narrow = [zip64](uint64_t value) { return little(zip64 ? UINT32_MAX : value, 4); };
    const std::string extra =
        zip64 ? little(0x180001, 4) + little(size, 8) + little(data.size(), 8) + little(body.size(), 8) : "";
    directory += "PK\1\2" + little(0, 6) + little(method, 2) + little(0, 8) + narrow(data.size()) + narrow(size) +
                 little(name.size(), 2) + little(extra.size(), 2) + std::string(10, '\0') + narrow(body.size()) + name +
                 extra;
    body += "PK\3\4" + std::string(22, '\0') + little(name.size(), 4) + name + data;
  };
  add("a", 0, "stored", 6);
  add("dir/b", 8, "\xcb\x48\xcd\xc9\xc9\x07\x00"s, 5);
  std::string end = "PK\5\6" + little(0, 8) + little(directory.size(), 4) + little(body.size(), 4);
  if (zip64) {
    end = "PK\6\6" + std::string(36, '\0') + little(directory.size(), 8) + little(body.size(), 8) + "PK\6\7" +
          little(0, 4) + little(body.size() + directory.size(), 8) + little(1, 4) + "PK\5\6" + std::string(16, '\xff');
  }
  return body + directory + end + little(comment.size(), 2) + comment;
}

/// Every entry as "name=content ", or the error.
std::string listZip(const std::string& bytes) {
  const int descriptor = memfd_create("zip", 0);
  EXPECT_EQ(write(descriptor, bytes.data(), bytes.size()), static_cast<ssize_t>(bytes.size()));
  std::string text;
  const std::optional<ZipFile> zip = ZipFile::open("/proc/self/fd/" + std::to_string(descriptor), text);
  close(descriptor);
  if (!zip) return text;
  EXPECT_EQ(zip->find("missing"), nullptr);
  std::vector<uint8_t> buffer;
  for (const ZipFile::Entry& entry : zip->entries()) {
    const std::optional<Bytes> content = zip->read(*zip->find(entry.name), buffer);
    text.append(entry.name).append("=").append(content ? asText(*content) : "?").append(" ");
  }
  return text;
}

TEST(ZipFile, ReadsEveryLayout) {
  for (const bool zip64 : {false, true}) {
    EXPECT_EQ(listZip(makeZip(zip64)), "a=stored dir/b=hello ");
    EXPECT_EQ(listZip("#!/bin/sh\nexec java -jar $0\n" + makeZip(zip64)), "a=stored dir/b=hello ");
    EXPECT_EQ(listZip(makeZip(zip64, "PK\5\6 is only a comment, and long enough")), "a=stored dir/b=hello ");
  }
}

TEST(ZipFile, NamesWhatIsWrong) {
  EXPECT_EQ(listZip(""), "zip END header not found");
  EXPECT_EQ(listZip(makeZip(false).substr(0, 100)), "zip END header not found");
  std::string error;
  EXPECT_FALSE(ZipFile::open("/no/such.jar", error));
  EXPECT_EQ(error, "No such file or directory");
}

TEST(ZipFile, SurvivesMutations) {
  std::mt19937 random(1);
  int noticed = 0;
  for (int round = 0; round < 2000; round++) {
    std::string bytes = makeZip(round % 2 == 0);
    bytes[random() % bytes.size()] = static_cast<char>(random());
    noticed += listZip(bytes) != "a=stored dir/b=hello " ? 1 : 0;
  }
  EXPECT_GT(noticed, 500);
}

TEST(JImage, FindsResourcesAndPackages) {
  std::string error;
  const std::optional<JImage> opened = JImage::open(SIPHON_JDK "/lib/modules", error);
  if (!opened) FAIL() << error;
  const JImage& image = *opened;
  const JImage::Resource object = image.findClass("java.base", "java/lang/Object").value_or(JImage::Resource());
  EXPECT_EQ(object.name(), "java/lang/Object.class");
  std::vector<uint8_t> buffer;
  EXPECT_TRUE(asText(image.read(object, buffer).value_or(Bytes())).starts_with("\xca\xfe\xba\xbe"));
  EXPECT_TRUE(image.find("java.base", "module-info.class"));
  EXPECT_FALSE(image.findClass("java.sql", "java/lang/Object"));
  EXPECT_FALSE(image.findClass("java.base", "java/lang/Objec"));
  EXPECT_EQ(image.moduleOfPackage("java/sql"), "java.sql");
  EXPECT_EQ(image.moduleOfPackage("java"), "");
  EXPECT_EQ(image.moduleOfPackage("no.such"), "");
}

TEST(JImage, RefusesOtherFiles) {
  std::string error;
  EXPECT_FALSE(JImage::open(SIPHON_JDK "/release", error));
  EXPECT_EQ(error, "Not a jimage file of version 1.0");
}

}  // namespace
}  // namespace siphon::archive
