#pragma once

#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>

#include "bench/data/launcher.hpp"

namespace layoutbench::detail {

/// A graph of one kernel.
class KernelGraph {
 public:
  explicit KernelGraph(const Launcher& launcher) {
    const KernelInfo& kernel = launcher.kernel();
    params_.func = const_cast<void*>(kernel.code.function);
    params_.gridDim = dim3(static_cast<unsigned>(launcher.blocks()));
    params_.blockDim = dim3(kernel.geometry.threads);
    params_.kernelParams = launcher.channel().arguments();
    cudaGraph_t graph = nullptr;
    LAYOUTBENCH_DETAIL_CUDA(cudaGraphCreate(&graph, 0));
    graph_.reset(graph);
    LAYOUTBENCH_DETAIL_CUDA(cudaGraphAddKernelNode(&node_, graph, nullptr, 0, &params_));
    cudaGraphExec_t instance = nullptr;
    LAYOUTBENCH_DETAIL_CUDA(cudaGraphInstantiate(&instance, graph, 0));
    instance_.reset(instance);
  }

  /// The node took a copy of the arguments when it was made.
  void take_arguments_again() {
    LAYOUTBENCH_DETAIL_CUDA(cudaGraphExecKernelNodeSetParams(instance_.get(), node_, &params_));
  }

  void launch(Stream stream) { LAYOUTBENCH_DETAIL_CUDA(cudaGraphLaunch(instance_.get(), stream)); }

 private:
  cudaKernelNodeParams params_{};
  Owned<cudaGraph_t, cudaGraphDestroy> graph_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> instance_;
  cudaGraphNode_t node_ = nullptr;
};

}  // namespace layoutbench::detail
