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
template <class Owner, class... Candidates>
struct Trying {};

/// The candidates of the first entry that is for one of `Owners`.
template <class Owners, class... Entries>
struct CandidatesOf {
  using List = TypeList<>;
};

template <class... Owners, class Owner, class... Candidates, class... Rest>
struct CandidatesOf<TypeList<Owners...>, Trying<Owner, Candidates...>, Rest...>
    : std::conditional_t<(std::is_same_v<Owner, Owners> || ...),
                         CandidatesOf<void, TypeList<Candidates...>>,
                         CandidatesOf<TypeList<Owners...>, Rest...>> {};

template <class Found>
struct CandidatesOf<void, Found> {
  using List = Found;
};

/// The position of a layout among those of a record type, to which it is added if it is new.
template <class Record, class Layout>
Index offer_layout(RecordType& type) {
  const std::optional<Index> known = type.position_of(naming_of<Layout, Record>.name());
  return known ? *known : add_layout<Record, Layout>(type);
}

template <class Describer, class Routes>
struct ProgramCandidates;

template <class Program, class... Entries, class... Records, class Routes>
struct ProgramCandidates<ProgramDescriber<Program, Collections<Entries...>, TypeList<Records...>>,
                         Routes> {
  using RecordList = TypeList<Records...>;
  using Describer = ProgramDescriber<Program, Collections<Entries...>, RecordList>;

  template <class... Each>
  static void add(Subject& subject, TypeList<Each...> /*layouts*/) {
    Describer::template add_steps<true>(
        subject,
        {offer_layout<Records, Each>(*subject.records[position_in<Records>(RecordList{})])...},
        TypeList<typename Passed<ElementOf<Entries>, RecordList, TypeList<Each...>>::Type...>{},
        Routes{});
  }

  template <class... Candidates>
  static Subject describe(const char* name) {
    return Describer::describe_with(name,
                                    [](Subject& subject) { (add(subject, Candidates{}), ...); });
  }
};

template <class Routes, class... Entries>
struct Search {
  template <class... Owners>
  using LayoutList = typename CandidatesOf<TypeList<Owners...>, Entries...>::List;
  using RouteList = Routes;
  static constexpr UnmatchedTwins unmatched_twins = UnmatchedTwins::leave_out;

  template <class W>
  static std::vector<Subject> workload(const char* name, Tag<W> tag) {
    return describe_if_tried<LayoutList<W>>(name, tag);
  }

  template <class... Kernels>
  static std::vector<Subject> workload(const char* name, Tag<Mix<Kernels...>> tag) {
    return describe_if_tried<LayoutList<Kernels...>>(name, tag);
  }

  template <class Program, class... Candidates>
  static std::vector<Subject> program([[maybe_unused]] const char* name,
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
  static std::vector<Subject> describe_if_tried([[maybe_unused]] const char* name,
                                                [[maybe_unused]] Tag<W> tag) {
    if constexpr (length_of(Tried{}) == 0) {
      return {};
    } else {
      return describe_all<Search>(name, tag);
    }
  }
};

}  // namespace layoutbench::detail

#define LAYOUTBENCH_DETAIL_SEARCH_WITH(...)                                                       \
  using layoutbench_search = ::layoutbench::detail::Search<__VA_ARGS__>;                          \
  namespace layoutbench::detail {                                                                 \
  template <class Workload>                                                                       \
  std::vector<Subject> workload_factory(const char* name) {                                       \
    return layoutbench_search::workload(name, Tag<Workload>{});                                   \
  }                                                                                               \
  template <class Program>                                                                        \
  std::vector<Subject> program_factory(const char* name) {                                        \
    return layoutbench_search::program<Program>(name, layoutbench_search::LayoutList<Program>{}); \
  }                                                                                               \
  }

// Here they come back.
#include <layoutbench/leave.hpp>
