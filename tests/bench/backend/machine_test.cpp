// What differs between users' machines and habits: memory limits, cards, and thousands' commas.

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <limits>
#include <sstream>

#include "bench/app/context.hpp"
#include "bench/app/presets.hpp"
#include "bench/backend/cgroup.hpp"

namespace machine_test {

using namespace layoutbench;
using namespace layoutbench::detail;
namespace fs = std::filesystem;

class Machine : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  void write(const fs::path& name, const char* text) const {
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
  }

  [[nodiscard]] Index free_bytes(const char* membership) const {
    std::istringstream stream(membership);
    return cgroup_free_bytes(stream, folder);
  }

  fs::path folder = fs::temp_directory_path() / ("machine_test-" + std::to_string(getpid()));
};

TEST_F(Machine, AJobsMemoryLimitHoldsForItsTasksAndCachedFilesGiveWay) {
  write("job/memory.max", "1000\n");
  write("job/memory.current", "700\n");
  write("job/memory.stat", "anon 400\nfile 350\ninactive_file 200\nactive_file 100\n");
  write("job/task/memory.max", "max\n");
  EXPECT_EQ(free_bytes("0::/job/task\n"), 600);
  EXPECT_EQ(free_bytes("0::/other\n"), std::numeric_limits<Index>::max());
  write("job/memory.current", "1400\n");
  EXPECT_EQ(free_bytes("0::/job/task\n"), 0);
}

TEST_F(Machine, AContainerWithTheFirstVersionOfCgroupsHasItsLimitAtTheTop) {
  write("memory/memory.limit_in_bytes", "1000\n");
  write("memory/memory.usage_in_bytes", "700\n");
  write("memory/memory.stat", "inactive_file 5\ntotal_inactive_file 200\n");
  EXPECT_EQ(free_bytes("5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n0::/\n"), 500);
}

TEST_F(Machine, HasAGpuWithItsDeviceFileOrInWslWithNvidiasLibrary) {
  unsetenv("CUDA_VISIBLE_DEVICES");
  write("native/dev/nvidiactl", "");
  write("wsl/dev/dxg", "");
  EXPECT_FALSE(gpu_is_present(folder / "native"));
  EXPECT_FALSE(gpu_is_present(folder / "wsl"));
  write("native/dev/nvidia3", "");
  write("wsl/usr/lib/wsl/lib/libcuda.so.1", "");
  EXPECT_TRUE(gpu_is_present(folder / "native"));
  EXPECT_TRUE(gpu_is_present(folder / "wsl"));
}

TEST_F(Machine, OnlyAShardResumesOnAnotherCardAndOnlyOfTheSameModel) {
  Options options;
  options.plan.preset = find_preset("quick");
  DeviceInfo card{.kind = cuda_kind, .name = "A100", .id = "first"};
  ResultFile whole(folder / "whole.json");
  start_context(whole, options, card);
  options.plan.shard_count = 2;
  ResultFile shard(folder / "shard.json");
  start_context(shard, options, card);
  require_same_machine(shard, card);
  EXPECT_EQ(shard.text().find("later_gpu_ids"), std::string::npos);

  card.id = "second";
  EXPECT_THROW(require_same_machine(whole, card), UsageError);
  require_same_machine(shard, card);
  EXPECT_NE(shard.text().find("\"first\""), std::string::npos);
  EXPECT_NE(shard.text().find("\"second\""), std::string::npos);
  card.name = "H100";
  EXPECT_THROW(require_same_machine(shard, card), UsageError);
}

TEST(SizesWithCommas, AreRefusedWithBothReadingsIfTheyLookLikeOneNumber) {
  for (const char* text : {"65,536", "4,194,304", "12,500,250"}) {
    EXPECT_THROW(parse_sizes(text), UsageError) << text;
  }
  try {
    parse_sizes("16,777,216");
    ADD_FAILURE();
  } catch (const UsageError& error) {
    EXPECT_STREQ(error.what(),
                 "--n: '16,777,216' may be one size or 3; write 16777216 for one, or "
                 "'16, 777, 216' for 3");
  }
  EXPECT_EQ(parse_sizes("16, 777, 216"), (std::vector<Index>{16, 216, 777}));
  EXPECT_EQ(parse_sizes("64,128,256"), (std::vector<Index>{64, 128, 256}));
  EXPECT_EQ(parse_sizes("512,256"), (std::vector<Index>{256, 512}));
}

}  // namespace machine_test
