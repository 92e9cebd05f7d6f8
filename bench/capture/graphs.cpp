#include "bench/capture/graphs.hpp"

#include "bench/backend/cuda/driver.hpp"

namespace layoutbench::detail::capture {
namespace {

/// `launch` has the node's attributes, which its parameters leave as they are.
KernelNode kernel_node(const CUDA_KERNEL_NODE_PARAMS& p, SavedLaunch launch) {
  CUfunction launched = p.func != nullptr ? p.func : reinterpret_cast<CUfunction>(p.kern);
  CUfunction function = function_of(launched);
  const char* symbol = nullptr;
  call_driver("cuFuncGetName", &symbol, function);
  launch.grid = {p.gridDimX, p.gridDimY, p.gridDimZ};
  launch.block = {p.blockDimX, p.blockDimY, p.blockDimZ};
  launch.shared_bytes = p.sharedMemBytes;
  return {launched, symbol, std::move(launch),
          bytes_of(arguments_from(p.kernelParams, p.extra), parameters_of(function))};
}

SavedLaunch attributes_of(CUgraphNode node) {
  SavedLaunch launch{.in_graph = true};
  for (const CUlaunchAttributeID id :
       {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, CU_LAUNCH_ATTRIBUTE_COOPERATIVE}) {
    CUlaunchAttribute attribute{};
    attribute.id = id;
    if (driver().call("cuGraphKernelNodeGetAttribute", node, id, &attribute.value)) {
      take_attribute(attribute, launch);
    }
  }
  return launch;
}

CopyNode copy_node(const CUDA_MEMCPY3D& p) {
  const auto address = [](CUmemorytype type, CUdeviceptr base, Index offset_bytes) {
    return type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED ? base + offset_bytes : 0;
  };
  return {address(p.dstMemoryType, p.dstDevice,
                  (p.dstZ * p.dstHeight + p.dstY) * p.dstPitch + p.dstXInBytes),
          address(p.srcMemoryType, p.srcDevice,
                  (p.srcZ * p.srcHeight + p.srcY) * p.srcPitch + p.srcXInBytes),
          p.WidthInBytes * p.Height * p.Depth};
}

void read_nodes(CUgraph graph, std::vector<GraphNode>& nodes) {
  std::size_t count = 0;
  call_driver("cuGraphGetNodes", graph, static_cast<CUgraphNode*>(nullptr), &count);
  std::vector<CUgraphNode> handles(count);
  call_driver("cuGraphGetNodes", graph, handles.data(), &count);
  for (CUgraphNode handle : handles) {
    CUgraphNodeType type{};
    call_driver("cuGraphNodeGetType", handle, &type);
    nodes.emplace_back().handle = handle;
    if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
      CUDA_KERNEL_NODE_PARAMS kernel{};
      call_driver("cuGraphKernelNodeGetParams_v2", handle, &kernel);
      nodes.back().work = kernel_node(kernel, attributes_of(handle));
    } else if (type == CU_GRAPH_NODE_TYPE_MEMCPY) {
      CUDA_MEMCPY3D copy;
      call_driver("cuGraphMemcpyNodeGetParams", handle, &copy);
      nodes.back().work = copy_node(copy);
    } else if (type == CU_GRAPH_NODE_TYPE_MEMSET) {
      CUDA_MEMSET_NODE_PARAMS fill{};
      call_driver("cuGraphMemsetNodeGetParams", handle, &fill);
      nodes.back().work = FillNode{fill.dst};
    } else if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
      CUgraph child = nullptr;
      call_driver("cuGraphChildGraphNodeGetGraph", handle, &child);
      read_nodes(child, nodes);
    }
  }
}

}  // namespace

void Graphs::add(CUgraphExec executable, CUgraph graph) {
  remove(executable);
  Executable made;
  read_nodes(graph, made.nodes);
  for (Index n = 0; n < made.nodes.size(); ++n) {
    made.positions[made.nodes[n].handle] = n;
  }
  all_[executable] = std::move(made);
}

template <class Change>
void Graphs::change(CUgraphExec executable, const Change& how) {
  if (auto entry = all_.extract(executable)) {
    how(entry.mapped());
    all_.insert(std::move(entry));
  }
}

// The nodes keep the handles of the first graph, by which the application goes on naming them.
void Graphs::update(CUgraphExec executable, CUgraph graph, CUgraphNode node) {
  change(executable, [&](Executable& own) {
    std::vector<GraphNode> nodes;
    read_nodes(graph, nodes);
    Index position = node == nullptr ? 0 : own.positions.at(node) + 1;
    for (GraphNode& each : nodes) {
      own.nodes.at(position++).work = std::move(each.work);
    }
  });
}

void Graphs::set_kernel(CUgraphExec executable, CUgraphNode node,
                        const CUDA_KERNEL_NODE_PARAMS& kernel) {
  change(executable, [&](Executable& own) {
    auto& work = std::get<KernelNode>(own.at(node).work);
    work = kernel_node(kernel, work.launch);
  });
}

void Graphs::set_copy(CUgraphExec executable, CUgraphNode node, const CUDA_MEMCPY3D& copy) {
  change(executable, [&](Executable& own) { own.at(node).work = copy_node(copy); });
}

void Graphs::set_fill(CUgraphExec executable, CUgraphNode node, CUdeviceptr to) {
  change(executable, [&](Executable& own) { own.at(node).work = FillNode{to}; });
}

void Graphs::enable(CUgraphExec executable, CUgraphNode node, bool is_enabled) {
  change(executable, [&](Executable& own) { own.at(node).is_enabled = is_enabled; });
}

std::span<const GraphNode> Graphs::nodes_of(CUgraphExec executable) const {
  const auto found = all_.find(executable);
  return found == all_.end() ? std::span<const GraphNode>{} : found->second.nodes;
}

}  // namespace layoutbench::detail::capture
