// The reader sees every access, however it is written, or refuses the kernel.

#include <gtest/gtest.h>

#include "application.hpp"
#include "bench/model/errors.hpp"

namespace ptx_reader_test {

using namespace simulated;

/// Each site as `register+offset:bytes`, or why there are none.
std::string sites_in(const std::string& text) {
  try {
    const Module module(text);
    const Kernel kernel = read_kernel(module, "k");
    std::string all;
    for (const Site& site : sites_of(kernel)) {
      all += fmt::format("{}{:+}:{} ", site.base.text, site.offset_bytes, site.bytes());
    }
    return all;
  } catch (const Unsupported& refusal) {
    return refusal.what();
  }
}

TEST(PtxReader, FindsAccessesHoweverTheyAreWritten) {
  const std::pair<const char*, const char*> cases[] = {
      {"ld.global.nc.L2::128B.v4.f32 {%r1,%r2,%r3,%r4},[%rd1+-24];", "%rd1-24:16 "},
      {"done: @!%p1 st.u8\r\n[ %rd2 + 0x10 ] /* ; } */ , 1; // ld.u8 %r1, [%rd1];\n", "%rd2+16:1 "},
      {"{ .reg.b64 at, b; ld .u32 .global %r1, [at+010]; }", "at+8:4 "},
      {".loc 1 2 3, function_name $L__info_string0, inlined_at 1 1 1\n atom.exch.b64 %rd1, [%rd2], "
       "0;",
       "%rd2+0:8 "},
      {"ld.shared::cta.u32 %r1, [%rd1]; st.local.u32 [%rd1], 0; ld.const.u8 %r1, [%rd1];", ""},
      {"{.reg .b64%t; st.global.u32 [%t],1;}", "%t+0:4 "},
      {"cp.async.cg.shared.global [%r1], [%rd1+16], 16;", "%rd1+16:1 "},
  };
  for (const auto& [body, sites] : cases) {
    EXPECT_EQ(sites_in(module_with(body)), sites) << body;
  }
}

TEST(PtxReader, RefusesWhatItDoesNotKnowAndQuotesIt) {
  for (const char* body :
       {"gather.global.u32 %r1, %rd1;", "ld.global.u32 %r1, [%rd1+%rd2];",
        "ld.global.u32 %r1, [%rd1+4*2];", "ld.global.u32 %r1, [4096];",
        "ld.global.u32 %r1, [%rd1].unified;", "ld.global.u24 %r1, [%rd1];",
        "ld.global.u32 %r1, [%rd1-4];", "ld.global.u32 [%rd1], %r1;", "@%r1 st.u8 [%rd1], 0;",
        ".future 1;", ".loc 1 2 3 st.u8 [%rd1], 0;", "st.u8 [%unknown], 0;"}) {
    EXPECT_EQ(sites_in(module_with(body)),
              fmt::format("its PTX has text that layoutbench does not know: '{}'", body));
  }
}

TEST(PtxReader, SaysWhyItCannotSeeAllAccesses) {
  const std::string whole = module_with("");
  const std::pair<std::string, const char*> cases[] = {
      {module_with("tex.1d.v4.s32.s32 {%r1,%r2,%r3,%r4}, [%rd1, {%r1}];"), "it uses a texture"},
      {module_with("call %rd1, (), prototype;"), "it calls a virtual function"},
      {module_with("call malloc;", ".extern .func malloc();"), "it calls malloc, whose PTX is not"},
      {module_with("mov.u64 %rd1, child;", ".entry child() { ret; }"),
       "it launches another kernel"},
      {module_with("mov.u64 %rd1, table;", ".func f() { ret; } .global .u64 table[1] = {f};"),
       "it takes the address of a function"},
      {module_with("add.s64 %rd01, %rd01, 8;"),
       "its PTX has text that layoutbench does not know: '%rd01'"},
      {".target sm_90, debug\n" + whole, "it was built with -G"},
      {whole.substr(0, whole.rfind('}')), "its PTX is cut off"},
      {"", "its PTX does not say"},
      {".address_size 64", "the PTX has no kernel 'k'"},
  };
  for (const auto& [text, reason] : cases) {
    EXPECT_TRUE(sites_in(text).starts_with(reason)) << sites_in(text);
  }
}

const std::string two_kernels = module_with(
    "mov.u64 %rd4, used; .pragma \"nounroll\"; call helper;\n"
    "mul.wide.s32 %rd5, %r1, 12; add.s64 %rd5, %rd1, %rd5; .pragma \"used_bytes_mask 3\";\n"
    "@%p1 ld.global.v2.u16 {%rs1, _}, [%rd5+4]; $L1: { .reg .b64 t; mov.b64 t, %rd5; st.u64 "
    "[t+-8], 1; }\n"
    "atom.global.add.f32 %r2, [%rd5], 0f3F800000; prefetch.global.L2 [%rd5];",
    ".file 1 \"a;{.cu\"\n.func helper(); .global .u8 unused[4] = {1, 2}; .global .u8 inner;\n"
    ".global .u64 used[1] = {generic(inner)};\n"
    ".func (.reg .b32 r) helper(.reg .b64 p) { ld.u32 r, [p]; ret; }\n"
    ".entry other() .pragma \"nounroll\"; { future %x; }\n.section .debug_str { $L: .b8 1, 2 }");

TEST(PtxReader, TakesWithAKernelWhatItNeedsAndNoMore) {
  const Module module(two_kernels);
  EXPECT_EQ(module.kernels(), (std::vector<std::string_view>{"other", "k"}));
  EXPECT_THROW(read_kernel(module, "other"), Unsupported);
  const std::string text = print(read_kernel(module, "k"));
  for (const char* name :
       {".u64 used", ".u8 inner", "helper(.reg", "nounroll", "used_bytes_mask"}) {
    EXPECT_NE(text.find(name), std::string::npos) << name;
  }
  for (const char* name : {"unused", "other", "debug_str", ".file"}) {
    EXPECT_EQ(text.find(name), std::string::npos) << name;
  }
  EXPECT_EQ(sites_in(text), "p+0:4 %rd5+4:4 t-8:8 %rd5+0:4 %rd5+0:1 ");
}

std::string damaged(std::string text, Random& random) {
  using namespace std::string_view_literals;
  constexpr std::string_view signs = "{}[]();:,.@!%+-<>|\"/*\n 0_\0\xff"sv;
  for (Index cuts = 1 + random.below(3); cuts > 0; --cuts) {
    const std::string others[] = {"", std::string(1, signs[random.below(signs.size())]),
                                  text.substr(random.below(text.size()), random.below(20))};
    text.replace(random.below(text.size()), random.below(random.below(8) + 1),
                 others[random.below(3)]);
  }
  return text;
}

TEST(PtxReader, DamagedTextIsReadOrRefusedAndNothingElse) {
  const auto type = record_of("T", 12, fields_of({}, 12));
  const std::vector<Array> arrays = {{4096, 1200}};
  const Target target(0, arrays[0], type->layout("soa").scheme);
  Index read = 0;
  constexpr Index tries = 4000;
  for (Index seed = 0; seed < tries; ++seed) {
    Random random(24, seed);
    const std::string text = damaged(two_kernels, random);
    try {
      const Module module(text);
      const Kernel kernel = read_kernel(module, "k");
      Profile seen{{}, {false}};
      for (const Site& site : sites_of(kernel)) {
        seen.sites.push_back(
            {site, {{.stride_bytes = 4 * (1 + random.below(3))}}, random.below(2) == 0});
      }
      EXPECT_EQ(sites_in(print(kernel)), sites_in(text)) << text;
      EXPECT_NE(Probe(kernel, arrays).text(0), print(kernel));
      EXPECT_EQ(rewrite(kernel, seen, {}).text, print(kernel));
      rewrite(kernel, seen, {&target, 1});
      ++read;
    } catch (const Unsupported& refusal) {
      EXPECT_STRNE(refusal.what(), "");
    }
  }
  EXPECT_GT(read, tries / 10);
  EXPECT_LT(read, tries / 10 * 9);
}

}  // namespace ptx_reader_test
