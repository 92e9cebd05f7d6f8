// What nvcc makes of kernels.cu is profiled, learned and rewritten, and must give the same bytes.

#include "kernels.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "application.hpp"
#include "bench/model/errors.hpp"

namespace ptx_kernels {

using namespace simulated;

constexpr Index threads = 64;

std::vector<Particle> some_particles(Index count = threads) {
  Random random(7, count);
  std::vector<Particle> all(count);
  for (Particle& p : all) {
    const auto real = [&] { return static_cast<float>(random.uniform(-9, 9)); };
    p = {real(),
         real(),
         static_cast<int>(random.below(3)),
         {real(), real(), real()},
         'f',
         static_cast<signed char>(random()),
         static_cast<short>(random.below(threads)),
         0,
         real()};
  }
  return all;
}

template <class T>
std::vector<T> rising(Index count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T{1});
  return values;
}

/// The parameter is a file of PTX: one for each generation of nvcc's optimiser.
class PlainKernel : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (std::string_view(SAMPLE_FOLDER).empty()) {
      GTEST_SKIP() << "needs a build with nvcc";
    }
  }

  Application& open(const std::string& kernel) {
    std::ostringstream text;
    text << std::ifstream(fmt::format("{}/{}", SAMPLE_FOLDER, GetParam())).rdbuf();
    app_ = std::make_unique<Application>(text.str(), kernel);
    app_->launch.blocks = threads / 32;
    return *app_;
  }

  /// The size of each array's records, or 0. Later profiles are bounded by those.
  std::vector<Index> learn() {
    std::vector<Index> sizes;
    sizes.reserve(app_->arrays.size());
    const Profile first = app_->profile();
    for (Index a = 0; a < app_->arrays.size(); ++a) {
      sizes.push_back(record_bytes_of(accesses_to(first, a)).value_or(0));
      app_->arrays[a].record_bytes = sizes.back();
    }
    return sizes;
  }

  std::vector<Index> field_offsets(Index array) {
    std::vector<Index> offsets;
    for (const ScalarField& field :
         fields_of(accesses_to(app_->profile(), array), app_->arrays[array].record_bytes)) {
      offsets.push_back(field.offset_bytes);
    }
    return offsets;
  }

  /// In each layout, with each array moved alone and with all moved.
  void expect_same_results() {
    const std::vector<std::uint8_t> expected = app_->result();
    ASSERT_NE(expected, app_->bytes_in(app_->memory));
    std::vector<std::uint8_t> probed;
    const Profile seen = app_->profile(&probed);
    EXPECT_EQ(probed, expected);
    Random random(3, 0);
    std::map<Index, std::shared_ptr<RecordType>> types;
    for (Index a = 0; a < app_->arrays.size(); ++a) {
      if (const Index bytes = app_->arrays[a].record_bytes; bytes != 0) {
        types[a] = record_of("T", bytes, fields_of(accesses_to(seen, a), bytes));
        add_drawn_layouts(*types[a], random);
      }
    }
    ASSERT_FALSE(types.empty());
    for (Index l = 0; l < types.begin()->second->layouts.size(); ++l) {
      std::vector<Target> all;
      for (const auto& [a, type] : types) {
        all.emplace_back(a, app_->arrays[a], type->layouts[l].scheme);
        EXPECT_EQ(app_->result_with(seen, {&all.back(), 1}), expected) << type->layouts[l].name;
      }
      EXPECT_TRUE(all.size() == 1 || app_->result_with(seen, all) == expected) << l;
    }
  }

 private:
  std::unique_ptr<Application> app_;
};

using Sizes = std::vector<Index>;

TEST_P(PlainKernel, ALoopOverTheGrid) {
  Application& app = open("push");
  app.launch.arguments = {app.add_array(some_particles(333)), 333};
  EXPECT_EQ(learn(), Sizes{40});
  EXPECT_EQ(field_offsets(0), (Sizes{0, 4, 8, 12, 16, 20, 24, 25, 26, 28, 32}));
  expect_same_results();
}

TEST_P(PlainKernel, AnUnrolledLoopThatAllLanesShare) {
  Application& app = open("all_pairs");
  app.launch.arguments = {app.add_array(rising<float>(4 * threads)), app.add_array(4 * threads),
                          23};
  EXPECT_EQ(learn(), (Sizes{16, 0}));
  expect_same_results();
}

TEST_P(PlainKernel, VectorAccesses) {
  Application& app = open("whole_points");
  app.launch.arguments = {app.add_array(rising<float>(4 * threads))};
  EXPECT_EQ(learn(), Sizes{16});
  EXPECT_EQ(field_offsets(0), (Sizes{0, 4, 8, 12}));
  expect_same_results();
}

TEST_P(PlainKernel, CopiesOfWholeStructs) {
  Application& app = open("reverse");
  app.launch.arguments = {app.add_array(some_particles(61)), app.add_array(61 * sizeof(Particle)),
                          61};
  EXPECT_EQ(learn(), (Sizes{40, 40}));
  EXPECT_EQ(field_offsets(1).back(), offsetof(Particle, mass));
  expect_same_results();
}

TEST_P(PlainKernel, ACopyOfWordsThatIgnoresTheRecords) {
  Application& app = open("copy_words");
  const Word from = app.add_array(some_particles());
  app.launch.arguments = {from, app.add_array(threads * sizeof(Particle)), from, 5 * threads};
  EXPECT_EQ(learn(), (Sizes{40, 0}));
  expect_same_results();
}

TEST_P(PlainKernel, RowsOfAPlainArray) {
  Application& app = open("unrolled_rows");
  app.launch.arguments = {app.add_array(rising<double>(8 * threads))};
  EXPECT_EQ(learn(), Sizes{64});
  EXPECT_EQ(field_offsets(0).size(), 8U);
  expect_same_results();
}

TEST_P(PlainKernel, RowsWhoseWidthIsAParameter) {
  Application& app = open("looped_rows");
  app.launch.arguments = {app.add_array(rising<float>(7 * threads)), 7};
  EXPECT_EQ(learn(), Sizes{28});
  expect_same_results();
}

TEST_P(PlainKernel, AnArrayMemberThatEachLaneIndexesApart) {
  Application& app = open("chosen_weight");
  app.launch.arguments = {app.add_array(some_particles())};
  EXPECT_EQ(learn(), Sizes{40});
  EXPECT_EQ(app.profile().sites.back().reaches.at(0).offsets_in(40), (Sizes{12, 16, 20}));
  expect_same_results();
}

TEST_P(PlainKernel, AChosenFieldWhoseLanesHaveAStrideOfTheirOwn) {
  Application& app = open("chosen_in_turn");
  app.launch.arguments = {app.add_array(rising<float>(11 * threads))};
  EXPECT_EQ(learn(), Sizes{44});
  expect_same_results();
}

TEST_P(PlainKernel, AHelperThatGetsRecordsOnTheStackToo) {
  Application& app = open("through_a_helper");
  app.launch.arguments = {app.add_array(some_particles())};
  EXPECT_EQ(learn(), Sizes{40});
  EXPECT_TRUE(std::ranges::any_of(app.profile().sites, &SiteProfile::goes_elsewhere));
  expect_same_results();
}

TEST_P(PlainKernel, OneAccessToTwoArrays) {
  Application& app = open("either_array");
  app.launch.arguments = {app.add_array(some_particles()), app.add_array(some_particles(70))};
  EXPECT_EQ(learn()[1], 40U);
  expect_same_results();
}

TEST_P(PlainKernel, APointerInASymbolAndAtomics) {
  Application& app = open("through_a_symbol");
  app.launch.variables["particles"] = {app.add_array(some_particles())};
  app.launch.arguments = {app.add_array(rising<float>(4 * threads))};
  EXPECT_EQ(learn(), (Sizes{40, 16}));
  expect_same_results();
}

TEST_P(PlainKernel, PointersInTheRecords) {
  Application& app = open("follow_links");
  const Word nodes = app.add_array(rising<int>(4 * threads));
  for (Index i = 0; i < threads; ++i) {
    app.memory.write(nodes + i * sizeof(Node), 8, i == 0 ? 0 : nodes + i / 3 * sizeof(Node));
  }
  app.launch.arguments = {nodes};
  EXPECT_EQ(learn(), Sizes{16});
  expect_same_results();
}

TEST_P(PlainKernel, OneAccessToAsManyArraysAsItMayHaveAndToOneMore) {
  for (const Index count : {most_arrays_of_a_site, most_arrays_of_a_site + 1}) {
    Application& app = open("through_a_table");
    std::vector<Word> table(count);
    std::ranges::generate(table, [&] { return app.add_array(some_particles()); });
    app.launch.arguments = {app.add_array(table), count};
    learn();
    if (count == most_arrays_of_a_site) {
      expect_same_results();
      continue;
    }
    const Profile seen = app.profile();
    EXPECT_EQ(seen.is_among_many, (std::vector<bool>{true, true, true, true, true, false}));
    const auto type = record_of("T", 40, fields_of({}, 40));
    const Target last(4, app.arrays[4], type->layout("soa").scheme);
    EXPECT_THROW(rewrite(app.kernel, seen, {&last, 1}), Unsupported);
  }
}

TEST_P(PlainKernel, PlainNumbersAreNoRecords) {
  Application& app = open("scale");
  app.launch.arguments = {app.add_array(rising<float>(threads))};
  EXPECT_EQ(learn(), Sizes{0});
}

INSTANTIATE_TEST_SUITE_P(Ptx, PlainKernel, testing::Values("kernels_75.ptx", "kernels_newest.ptx"));

}  // namespace ptx_kernels
