// Which allocations hold records, and which of them must share a layout.

#include "simulated_run.hpp"

namespace replay_test {

class ReplayArrays : public SimulatedRun {};

TEST_F(ReplayArrays, AreTheAllocationsInWhichAKernelFindsManyRecords) {
  const Index plain = allocate(4 * 1000);
  const Index few = allocate(12 * 127);
  const Index records = allocate(12 * 128);
  allocate(12 * 1000, struct_of("Untouched", "abc"));
  add_kernel(at(0, 4) + load(0) + at(1, 12) + load(0) + at(2, 12) + load(8), {plain, few, records});
  ASSERT_EQ(learn_instances(), std::vector<Indices>{{records}});
  const AppArray& array = application.arrays[0];
  EXPECT_EQ(array.name, "array3");
  EXPECT_EQ(array.count, 128U);
  EXPECT_EQ(array.obstacle, "");
  EXPECT_FALSE(array.is_struct());
  EXPECT_EQ(array.type->column_names, (std::vector<std::string>{"at_0", "at_4", "at_8"}));
  EXPECT_EQ(array.type->record.columns[2].kind, Kind::float32);
}

TEST_F(ReplayArrays, AShortKernelDoesNotSayWhatARecordIs) {
  const Index plain = allocate(4 * 1000);
  add_kernel(at(0, 4) + load(0), {plain}, 1);
  add_kernel(at(0, 16) + load(0) + load(4), {plain}, 0.005);
  EXPECT_TRUE(learn().empty());
}

TEST_F(ReplayArrays, OneAndItsCopyOnTheDeviceAreOneWithTheTransfersOfBoth) {
  const Index old_state = allocate(8 * 200);
  const Index new_state = allocate(8 * 200, {.name = "next"});
  summary.links = {{old_state, new_state}};
  summary.arrays[old_state] = {8 * 200, 1, 10, 2, 20};
  summary.arrays[new_state] = {8 * 200, 3, 30, 5, 50};
  add_kernel(at(0, 8) + load(0), {old_state});
  ASSERT_EQ(learn_instances(), (std::vector<Indices>{{old_state, new_state}}));
  EXPECT_EQ(application.arrays[0].name, "next");
  const capture::ArrayHistory& sum = application.arrays[0].copies;
  EXPECT_EQ((Positions{sum.uploads, sum.upload_bytes, sum.downloads, sum.download_bytes}),
            (Positions{4, 40, 7, 70}));
}

TEST_F(ReplayArrays, ThoseThatSwapRolesAreOneUnlessTheKernelIsShort) {
  const Index fine = allocate(8 * 400);
  const Index coarse = allocate(8 * 200);
  const Index cleared_too = allocate(8 * 400);
  add_kernel(at(0, 8) + load(0), {fine}, 1);
  histories.back().swaps = {{fine, coarse}};
  add_kernel(at(0, 4) + store(0), {cleared_too}, 0.005);
  histories.back().swaps = {{fine, cleared_too}};
  EXPECT_EQ(learn_instances(), (std::vector<Indices>{{fine, coarse}}));
}

TEST_F(ReplayArrays, ThoseThatOneAccessReachesAreOne) {
  const Index small = allocate(8 * 200);
  const Index large = allocate(8 * 300);
  add_kernel(at_either(8, 8) + load(4), {small, large});
  ASSERT_EQ(learn_instances(), (std::vector<Indices>{{small, large}}));
  EXPECT_EQ(application.arrays[0].count, 300U);
  EXPECT_EQ(application.arrays[0].obstacle, "");
}

TEST_F(ReplayArrays, ThoseThatLookAlikeToTheSameKernelsAreOne) {
  const Index x = allocate(8 * 200, {.name = "x"});
  const Index y = allocate(8 * 200);
  const Index longer = allocate(8 * 300, {.name = "x"});
  const Index elsewhere = allocate(8 * 200);
  add_kernel(at(0, 8) + load(0) + at(1, 8) + load(0) + at(2, 8) + load(0), {x, y, longer});
  add_kernel(at(0, 8) + load(0), {elsewhere});
  ASSERT_EQ(learn_instances(), (std::vector<Indices>{{x, y}, {longer}, {elsewhere}}));
  EXPECT_EQ(application.arrays[1].name, "x-2");
}

TEST_F(ReplayArrays, AKernelsInputAndItsOutputMayHaveTwoLayouts) {
  const Index input = allocate(8 * 200);
  const Index output = allocate(8 * 200);
  add_kernel(at(0, 8) + load(0) + at(1, 8) + store(0), {input, output});
  EXPECT_EQ(learn_instances(), (std::vector<Indices>{{input}, {output}}));
}

TEST_F(ReplayArrays, TwoTypesThroughOneAccessAreLeftAlone) {
  const Index cells = allocate(8 * 200, struct_of("Cell", "ab"));
  const Index faces = allocate(8 * 200, struct_of("Face", "uv"));
  const AppKernel& kernel = add_kernel(at_either(8, 8) + load(0), {cells, faces});
  ASSERT_EQ(learn().size(), 1U);
  EXPECT_TRUE(has_part(application.arrays[0].obstacle, "other records"));
  EXPECT_TRUE(kernel.arrays.empty());
}

TEST_F(ReplayArrays, OneThatIsThereOnlyForThrustsKernelsIsLeftAlone) {
  const Index own = allocate(8 * 200);
  const Index uploaded = allocate(12 * 200);
  const Index scratch = allocate(20 * 200);
  summary.arrays[uploaded].uploads = 1;
  add_kernel(at(0, 4) + load(0), {own}).launch =
      std::make_shared<SavedLaunch>(SavedLaunch{.memory = {saved[own]}});
  add_kernel(at(0, 8) + load(0) + at(1, 12) + load(0) + at(2, 20) + store(0),
             {own, uploaded, scratch});
  histories.back().symbol = "_ZN3cub6selectEv";
  ASSERT_EQ(learn_instances(), (std::vector<Indices>{{own}, {uploaded}, {scratch}}));
  EXPECT_EQ(application.arrays[0].obstacle + application.arrays[1].obstacle, "");
  EXPECT_TRUE(has_part(application.arrays[2].obstacle, "scratch"));
}

TEST_F(ReplayArrays, TwoSizesOfRecordThroughOneAccessAreLeftAloneWithoutNamesToo) {
  const Index cells = allocate(12 * 200);
  const Index faces = allocate(20 * 200);
  add_kernel(at_either(12, 20) + load(0), {cells, faces});
  ASSERT_EQ(learn().size(), 1U);
  EXPECT_TRUE(has_part(application.arrays[0].obstacle, "other records"));
}

TEST_F(ReplayArrays, ATailAfterTheLastRecordStaysWhereItIs) {
  const Index records = allocate(12 * 200 + 8);
  const AppKernel& kernel =
      add_kernel(at(0, 12) + load(4) + "st.global.u32 [%rd1+2400], %r1;", {records});
  ASSERT_EQ(learn().size(), 1U);
  EXPECT_EQ(application.arrays[0].count, 200U);
  ASSERT_EQ(touched_extents(kernel), (Indices{0, 1}));
  EXPECT_EQ(kernel.extents[0].array, 0U);
  EXPECT_EQ(kernel.extents[0].range.bytes, 2400U);
  EXPECT_EQ(kernel.extents[1].array, std::nullopt);
  EXPECT_EQ(kernel.extents[1].range.base, saved[records].base + 2400);
  EXPECT_EQ(kernel.extents[1].range.bytes, 8U);
  EXPECT_TRUE(kernel.uses.at(0).stored_columns.empty());
}

TEST_F(ReplayArrays, PaddingHasColumnsThatAreNoMembersOfTheStruct) {
  const Index records =
      allocate(24 * 200, {.type = "T",
                          .record_bytes = 24,
                          .fields = {{"flag", 0, 1, Kind::opaque, "flag"},
                                     {"mass", 8, 8, Kind::float64, "mass"},
                                     {"id", 16, 2, Kind::opaque, "id"}},
                          .declarations = {{"flag", ""}, {"mass", ""}, {"id", ""}}});
  // The declared size counts, though this kernel takes every other record.
  add_kernel(at(0, 48) + "ld.global.f64 %rd5, [%rd4+8];", {records});
  const AppArray& array = learn().at(0);
  std::string bytes;
  for (const Column& column : array.type->record.columns) {
    EXPECT_EQ(column.offset_bytes, bytes.size());
    bytes.append(column.bytes, array.is_padding(column.member)
                                   ? '.'
                                   : array.type->member_names[column.member][0]);
  }
  EXPECT_EQ(bytes, "f.......mmmmmmmmii......");
}

TEST_F(ReplayArrays, AStructAroundOneNumberIsAPlainArray) {
  const Index numbers = allocate(4 * 1000, struct_of("Metres", "m"));
  add_kernel(at(0, 4) + load(0), {numbers});
  EXPECT_TRUE(learn().empty());
}

TEST_F(ReplayArrays, ATableOfBlocksIsOneArray) {
  const AppKernel& kernel = add_kernel(at_block(16) + store(4), {allocate_blocks(16 * 32)});
  ASSERT_EQ(learn_instances(), (std::vector<Indices>{{0, 1, 2, 3, 4, 5, 6, 7}}));
  EXPECT_EQ(application.arrays[0].type->record.bytes, 16U);
  EXPECT_EQ(kernel.extents[0].range.base, saved[0].base);
  EXPECT_EQ(kernel.extents[0].range.bytes, saved[7].base + saved[7].bytes - saved[0].base);
  EXPECT_EQ(kernel.arrays, Positions{0});
}

TEST_F(ReplayArrays, BlocksThatAreNotWholeRecordsApartAreLeftAlone) {
  add_kernel(at_block(20) + store(4), {allocate_blocks(20 * 25, struct_of("T", "abcde"))});
  ASSERT_NE((saved[1].base - saved[0].base) % 20, 0U);
  EXPECT_TRUE(has_part(learn().at(0).obstacle, "not whole records apart"));
}

TEST(ReplayExtents, ARunOfBlocksEndsAtAWideGapAndAtAnyOtherAllocation) {
  constexpr Index far = Index{1} << 30U;
  AppKernel kernel{};
  const std::vector<SavedMemory> all = {
      {0, 1000, 10}, {1, 1100, 10}, {2, far, 10}, {3, far + 100, 10}, {4, far + 200, 10}};
  kernel.launch = std::make_shared<SavedLaunch>(SavedLaunch{.memory = all});
  const std::vector<SavedMemory>& memory = kernel.launch->memory;
  kernel.blocks = {&memory[0], &memory[1], &memory[2], &memory[4]};
  Positions bytes;
  for (const Extent& extent : extents_of(kernel, {})) {
    bytes.push_back(extent.range.bytes);
  }
  EXPECT_EQ(bytes, (Positions{110, 10, 10, 10}));
}

}  // namespace replay_test
