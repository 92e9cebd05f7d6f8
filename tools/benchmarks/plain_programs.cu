// The example programs as plain applications: their hand-written kernels on arrays of structs.
// What layoutbench-app says of them can be set against what their ports measure.
//
//     cmake --build build --target check_plain_programs
//     scripts/app.sh build/tests/check_plain_programs pic unsorted

#include <layoutbench/benchmark.hpp>

// Nothing here is a benchmark.
#undef LAYOUTBENCH_PROGRAM
#define LAYOUTBENCH_PROGRAM(...) static_assert(true)

// NOLINTBEGIN(bugprone-suspicious-include)
#include "examples/programs/cross_sections.cu"
#include "examples/programs/flux.cu"
#include "examples/programs/lattice_boltzmann.cu"
#include "examples/programs/particle_in_cell.cu"
#include "examples/programs/quantised_product.cu"
#include "examples/programs/ray_queue.cu"
#include "examples/search/agents.cu"
// NOLINTEND(bugprone-suspicious-include)

namespace plain {

using agents::Agent;

__global__ void consult(const Agent* __restrict__ agents, const unsigned* __restrict__ partners,
                        float* __restrict__ opinions) {
  agents::Consult{}(raw::thread_index(), agents, partners, opinions);
}

__global__ void move(Agent* agents, float dt) { agents::Move{}(raw::thread_index(), agents, dt); }

void step(const agents::Program& /*program*/, raw::Data data) {
  const unsigned blocks = raw::blocks(data[0].count);
  consult<<<blocks, raw::threads>>>(data[0].column<Agent>(0), data[1].column<unsigned>(0),
                                    data[2].column<float>(0));
  for (int number = 0; number < agents::Program::moves; ++number) {
    move<<<blocks, raw::threads>>>(data[0].column<Agent>(0), agents::Program::dt);
  }
}

/// The first twin of each is for `aos`.
template <class Program>
void step(const Program& program, raw::Data data) {
  Program::twins()[0].step(program, data, nullptr);
}

template <class T>
layoutbench::TwinData upload(const std::vector<T>& host, std::array<void*, 3>& columns) {
  LAYOUTBENCH_DETAIL_CUDA(cudaMalloc(columns.data(), host.size() * sizeof(T)));
  LAYOUTBENCH_DETAIL_CUDA(
      cudaMemcpy(columns[0], host.data(), host.size() * sizeof(T), cudaMemcpyDefault));
  return {host.size(), columns, nullptr};
}

template <class Program, class... Records>
void run(void (Program::*fill)(layoutbench::Setup&, std::vector<Records>&...), const char* order) {
  constexpr int steps = 100;
  Program program;
  layoutbench::Setup setup(Program::sizes()[0], {{"order", order}}, 1);
  std::array<void*, 3> columns[sizeof...(Records)]{};
  const auto filled = [&](std::vector<Records>&&... host) {
    (program.*fill)(setup, host...);
    auto* next = columns;
    return std::array{upload(host, *next++)...};
  };
  const auto data = filled(std::vector<Records>{}...);
  for (int number = 0; number < steps; ++number) {
    step(program, data);
  }
  LAYOUTBENCH_DETAIL_CUDA(cudaDeviceSynchronize());
}

}  // namespace plain

int main(int argc, char** argv) try {
  const std::string_view name = argc > 1 ? argv[1] : "";
  const auto run_if = [&](std::string_view own, auto fill) {
    if (name == own) {
      plain::run(fill, argc > 2 ? argv[2] : "sorted");
    }
    return name == own;
  };
  if (run_if("xs_lookup", &xs::Program::fill) || run_if("flux", &flux::Program::fill) ||
      run_if("lbm", &lbm::Program::fill) || run_if("pic", &pic::Program::fill) ||
      run_if("quantised", &quantised::Program::fill) ||
      run_if("ray_queue", &ray_queue::Program::fill) || run_if("agents", &agents::Program::fill)) {
    return 0;
  }
  std::fputs("name one of the programs in plain_programs.cu\n", stderr);
  return 2;
} catch (const layoutbench::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
