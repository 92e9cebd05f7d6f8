// simulated_replay CAPTURE SEARCH_SECONDS narrow|wide [flags of layoutbench]
//
// As layoutbench-replay, with the host as the backend and the simulator as the GPU. Its times mean
// nothing, but every variant is checked as it would be there.

#include <sys/mman.h>

#include "bench/app/result_file.hpp"
#include "bench/app/run.hpp"
#include "bench/replay/application_json.hpp"
#include "bench/replay/assembler.hpp"
#include "bench/replay/extents.hpp"
#include "bench/replay/groups.hpp"
#include "bench/replay/kernels.hpp"
#include "bench/replay/steps.hpp"
#include "tests/bench/ptx/arithmetic.hpp"
#include "tests/bench/ptx/simulator.hpp"

namespace {

using namespace layoutbench;
using namespace layoutbench::detail;
using namespace layoutbench::detail::replay;

class SimulatedKernel final : public LoadedKernel {
 public:
  SimulatedKernel(const AppKernel& kernel, std::string ptx) : ptx_(std::move(ptx)) {
    const SavedLaunch& saved = *kernel.launch;
    launch_ = {.kernel = kernel.history->symbol,
               .blocks = saved.grid[0],
               .lanes = saved.block[0],
               .rows = saved.grid[1],
               .argument_bytes = saved.arguments()};
    for (const auto& [name, bytes] : simulated::variables_in(ptx_, launch_.kernel)) {
      Bytes& own = variables_[name] = Bytes(bytes.size(), HostMemory{});
      std::memcpy(own.data(), bytes.data(), bytes.size());
      launch_.addresses[name] = reinterpret_cast<simulated::Word>(own.data());
    }
  }

  void launch(Stream /*stream*/) const override {
    simulated::SparseMemory memory = simulated::SparseMemory::beside_the_host();
    simulated::simulate(ptx_, launch_, memory);
  }

  [[nodiscard]] std::span<std::byte> variable(const std::string& name) const override {
    const auto found = variables_.find(name);
    return found == variables_.end() ? std::span<std::byte>{}
                                     : std::span(found->second.data(), found->second.size());
  }

  [[nodiscard]] Resources resources() const override { return {32, 0, 0, 1}; }

 private:
  std::string ptx_;
  simulated::Launch launch_;
  std::map<std::string, Bytes> variables_;
};

class SimulatedGpu final : public Gpu {
 public:
  explicit SimulatedGpu(const CaptureFolder& folder) : folder_(folder) {}

  /// What ptxas would refuse must not pass here.
  [[nodiscard]] std::shared_ptr<LoadedKernel> load(const AppKernel& kernel,
                                                   const std::string& ptx) const override {
    const std::string text = ptx.empty() ? ptx::print(kernel.code) : ptx;
    std::ignore = Assembler{PTXAS, "sm_90"}(text, 0);
    return std::make_shared<SimulatedKernel>(kernel, text);
  }

  void restore(std::span<const SavedMemory> memory) override {
    constexpr Index page_bytes = 4096;
    for (const SavedMemory& each : memory) {
      for (Index page = each.base / page_bytes * page_bytes; page < each.base + each.bytes;
           page += page_bytes) {
        if (pages_.insert(page).second &&
            mmap(pointer_to(page), page_bytes, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED) {
          throw Error("an address of the capture is taken");
        }
      }
      const std::string bytes = folder_.chunk(each, 0);
      std::memcpy(pointer_to(each.base), bytes.data(), bytes.size());
    }
  }

  void mark_stale(std::span<const SavedMemory> /*memory*/) override {}

  void queue_copy(void* to, const void* from, Index bytes, Stream /*stream*/) override {
    std::copy_n(static_cast<const std::byte*>(from), bytes, static_cast<std::byte*>(to));
  }

  void queue_fill(const Stripes& stripes, std::byte value, Stream /*stream*/) override {
    for (Index row = 0; row < stripes.rows; ++row) {
      std::fill_n(const_cast<std::byte*>(stripes.start) + row * stripes.pitch_bytes,
                  stripes.row_bytes, value);
    }
  }

  void queue_narrowing(const Mapping& from, const Mapping& to,
                       std::span<const ptx::NarrowType> types, Stream /*stream*/) override {
    const std::map<Kind, std::string_view> floats = {{Kind::float64, "f64"},
                                                     {Kind::float32, "f32"},
                                                     {Kind::float16, "f16"},
                                                     {Kind::bfloat16, "bf16"}};
    for (Index c = 0; c < types.size(); ++c) {
      const Column& wide = from.record.columns[c];
      const Column& narrow = to.record.columns[c];
      for (Index i = 0; i < from.count; ++i) {
        simulated::Word bits = 0;
        std::memcpy(&bits, from.address(c, i), wide.bytes);
        if (narrow.kind != wide.kind) {
          bits = simulated::from_real(simulated::to_real(bits, floats.at(wide.kind)),
                                      floats.at(narrow.kind));
        }
        std::memcpy(to.address(c, i), &bits, narrow.bytes);
      }
    }
  }

 private:
  const CaptureFolder& folder_;
  std::set<Index> pages_;
};

int run(int argc, char** argv) {
  std::vector<const char*> words{argv[0], "--backend=host"};
  words.insert(words.end(), argv + 4, argv + argc);
  const Options options =
      parse_options(static_cast<int>(words.size()), words.data()).value_or(Options{});
  CaptureFolder folder(argv[1]);
  Filter all("", "--kernel");
  Application application{read_kernels(folder, all), {}, {}};
  if (argv[3] == std::string_view("narrow")) {
    application.narrowing.emplace();
  }
  Study study(options.out + ".study", "", false);
  SimulatedGpu gpu(folder);
  const auto select = [&](const Plan& plan, Backend& backend, ResultFile& file) {
    const Stage stage{folder, study, backend, gpu};
    const auto trials = study_application(application, stage, std::stod(argv[2]));
    std::vector<Group> groups = application_groups(plan, "simulated", application, trials, stage);
    file.describe(application_json("simulated", application, folder, ""));
    return groups;
  };
  return run_plan(options, argv, options.out, std::nullopt, select);
}

}  // namespace

int main(int argc, char** argv) {
  return status_of([&] { return run(argc, argv); });
}
