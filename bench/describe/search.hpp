#pragma once

// Compiles a user's workloads for the layouts that a search asks for, and for no others. The search
// generates a file like this one, with qualified names. The macro at its end defines the factories
// that the user's file calls.
//
//     #define LAYOUTBENCH_DETAIL_SEARCH
//     #include "the user's file"
//     #include <layoutbench/bench/describe/search.hpp>
//     LAYOUTBENCH_DETAIL_SEARCH_WITH(TypeList<routes::Argument>,
//                                    Trying<Push, Aos, Soa, Aosoa<8>>,
//                                    Trying<Pic, TypeList<Aos, Aos>, TypeList<Aosoa<8>, Soa>>)

#include <layoutbench/enter.hpp>
// The user's macros are set aside from here on.
#include <layoutbench/benchmark.hpp>
#include <layoutbench/route_names.hpp>

namespace layoutbench::detail {

/// Layouts for the workloads that have this kernel; or for this program, a list of one layout for
/// each record type. The checks need `aos` and `soa` among them.
template <class Subject, class... Candidates>
struct Trying {};

/// The candidates of the first entry that is for one of `Subjects`.
template <class Subjects, class... Entries>
struct CandidatesOf {
  using List = TypeList<>;
};

template <class... Subjects, class Subject, class... Candidates, class... Rest>
struct CandidatesOf<TypeList<Subjects...>, Trying<Subject, Candidates...>, Rest...>
    : std::conditional_t<(std::is_same_v<Subject, Subjects> || ...),
                         CandidatesOf<void, TypeList<Candidates...>>,
                         CandidatesOf<TypeList<Subjects...>, Rest...>> {};

template <class Found>
struct CandidatesOf<void, Found> {
  using List = Found;
};

/// The position of a layout among those of a record type, to which it is added if it is new.
template <class Record, class Layout>
std::uint8_t offer_layout(WorkloadInfo& record) {
  const LayoutInfo offered = describe_layout<Record, Layout>(record.record_type);
  Index position = 0;
  while (position < record.layouts.size() && record.layouts[position].name != offered.name) {
    ++position;
  }
  if (position == record.layouts.size()) {
    record.layouts.push_back(offered);
  }
  return static_cast<std::uint8_t>(position);
}

template <class Describer, class Routes>
struct ProgramCandidates;

template <class Program, class... Entries, class... Records, class Routes>
struct ProgramCandidates<ProgramDescriber<Program, Collections<Entries...>, TypeList<Records...>>,
                         Routes> {
  using RecordList = TypeList<Records...>;
  using Describer = ProgramDescriber<Program, Collections<Entries...>, RecordList>;

  template <class... Each>
  static void add(ProgramInfo& info, TypeList<Each...> /*layouts*/) {
    Describer::template add_steps<true>(
        info, {offer_layout<Records, Each>(info.records[position_in<Records>(RecordList{})])...},
        TypeList<typename Passed<ElementOf<Entries>, RecordList, TypeList<Each...>>::Type...>{},
        Routes{});
  }

  template <class... Candidates>
  static WorkloadInfo describe(const char* name) {
    return Describer::describe_with(name,
                                    [](ProgramInfo& info) { (add(info, Candidates{}), ...); });
  }
};

template <class Routes, class... Entries>
struct Search {
  template <class... Subjects>
  using LayoutList = typename CandidatesOf<TypeList<Subjects...>, Entries...>::List;
  using RouteList = Routes;

  template <class W>
  static std::vector<WorkloadInfo> workload(const char* name, Tag<W> tag) {
    return describe_if_tried<LayoutList<W>>(name, tag);
  }

  template <class... Kernels>
  static std::vector<WorkloadInfo> workload(const char* name, Tag<Mix<Kernels...>> tag) {
    return describe_if_tried<LayoutList<Kernels...>>(name, tag);
  }

  template <class Program, class... Candidates>
  static std::vector<WorkloadInfo> program([[maybe_unused]] const char* name,
                                           TypeList<Candidates...> /*candidates*/) {
    if constexpr (sizeof...(Candidates) == 0) {
      return {};
    } else {
      return {
          ProgramCandidates<DescriberOf<Program>, Routes>::template describe<Candidates...>(name)};
    }
  }

 private:
  template <class Tried, class W>
  static std::vector<WorkloadInfo> describe_if_tried([[maybe_unused]] const char* name,
                                                     [[maybe_unused]] Tag<W> tag) {
    if constexpr (length_of(Tried{}) == 0) {
      return {};
    } else {
      std::vector<WorkloadInfo> kernels = describe_all<Search>(name, tag);
      for (WorkloadInfo& kernel : kernels) {
        std::erase_if(kernel.twins, [&](const TwinInfo& twin) {
          return std::ranges::find(kernel.layouts, twin.layout, &LayoutInfo::name) ==
                 kernel.layouts.end();
        });
      }
      return kernels;
    }
  }
};

}  // namespace layoutbench::detail

#define LAYOUTBENCH_DETAIL_SEARCH_WITH(...)                                                       \
  using layoutbench_search = ::layoutbench::detail::Search<__VA_ARGS__>;                          \
  namespace layoutbench::detail {                                                                 \
  template <class Workload>                                                                       \
  std::vector<WorkloadInfo> workload_factory(const char* name) {                                  \
    return layoutbench_search::workload(name, Tag<Workload>{});                                   \
  }                                                                                               \
  template <class Program>                                                                        \
  std::vector<WorkloadInfo> program_factory(const char* name) {                                   \
    return layoutbench_search::program<Program>(name, layoutbench_search::LayoutList<Program>{}); \
  }                                                                                               \
  }

// Here they come back.
#include <layoutbench/leave.hpp>
