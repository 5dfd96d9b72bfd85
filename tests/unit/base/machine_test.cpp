#include "vm/base/machine.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace siphon {
namespace {

class ControlGroupsTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(root_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const std::string& name, const std::string& text) {
    const std::filesystem::path path = root_ + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  }
  ControlGroups groups(const std::string& membership) { return {membership, root_}; }

 private:
  std::string root_ = testing::TempDir() + "cgroup-XXXXXX";
};

TEST_F(ControlGroupsTest, TakesTheLowestLimitAmongAncestors) {
  write("/a/memory.max", "1000");
  write("/a/b/memory.max", "max");
  write("/a/cpu.max", "max 100000");
  write("/a/b/cpu.max", "150000 100000");
  EXPECT_EQ(groups("0::/a/b\n").memoryLimit(), 1000);
  EXPECT_EQ(groups("0::/a/b\n").processorLimit(), 2);
  EXPECT_EQ(groups("0::/a\n").processorLimit(), std::nullopt);
}

TEST_F(ControlGroupsTest, ReadsTheMountItselfInAContainerOfVersionOne) {
  write("/memory/memory.limit_in_bytes", "4096");
  write("/cpu/cpu.cfs_quota_us", "300000");
  write("/cpu/cpu.cfs_period_us", "100000");
  const std::string membership = "5:cpuset:/\n4:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n0::/\n";
  EXPECT_EQ(groups(membership).memoryLimit(), 4096);
  EXPECT_EQ(groups(membership).processorLimit(), 3);
}

TEST_F(ControlGroupsTest, FindsNoLimitWhereNoneIsSet) {
  write("/cpu/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(groups("1:cpu:/\n").processorLimit(), std::nullopt);
  EXPECT_EQ(groups("").memoryLimit(), std::nullopt);
}

}  // namespace
}  // namespace siphon
