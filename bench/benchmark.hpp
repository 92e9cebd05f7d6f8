#pragma once

#include <layoutbench/enter.hpp>
// The user's macros are set aside from here on.
#include <layoutbench/bench/describe/program.hpp>
#include <layoutbench/bench/describe/workload.hpp>
#include <layoutbench/kernels/atomic_add.hpp>
#include <layoutbench/layouts/view_parts.hpp>

namespace layoutbench {

/// Kernels that share one record, and so must share one layout. Each has a `name` and a `weight`,
/// its launches per time step. The first one's `sizes` serve all, and its `init` any without one.
template <class... Kernels>
struct Mix {};

namespace detail {

/// The layouts and routes for which a workload is compiled, unless a search chooses them.
struct WholeCross {
  template <class... Kernels>
  using LayoutList = LayoutsOf<Kernels...>;
  using RouteList = AllRoutes;
  static constexpr UnmatchedTwins unmatched_twins = UnmatchedTwins::refuse;
};

template <class Cross, class W>
std::vector<Subject> describe_all(const char* name, Tag<W> /*workload*/) {
  if constexpr (check_workload<W>()) {
    return {describe_workload<W, Touched<W>, typename Cross::template LayoutList<W>,
                              typename Cross::RouteList>(name, AllPaths{}, Cross::unmatched_twins)};
  } else {
    return {};
  }
}

template <class W>
concept Weighted = requires {
  std::string(W::name);
  static_cast<double>(W::weight);
};

template <class Cross, class First, class... Rest>
std::vector<Subject> describe_all(const char* name, Tag<Mix<First, Rest...>> /*mix*/) {
  std::vector<Subject> kernels;
  constexpr bool weighted = Weighted<First> && (Weighted<Rest> && ...);
  static_assert(weighted,
                "each kernel of a Mix needs 'static constexpr const char* name' and "
                "'static constexpr double weight', its launches per time step");
  if constexpr (weighted && check_workload<First>() && (check_workload<Rest>() && ...)) {
    static_assert((std::is_same_v<RecordOf<First>, RecordOf<Rest>> && ...),
                  "the kernels of a Mix must all have the same Record");
    const auto add = [&]<class W>(Tag<W>) {
      using Hot = Join<Touched<First>, Touched<Rest>...>;
      Subject& kernel = kernels.emplace_back(
          describe_workload<W, Hot, typename Cross::template LayoutList<First, Rest...>,
                            typename Cross::RouteList>(name, AllPaths{}, Cross::unmatched_twins));
      kernel.weight = W::weight;
      kernel.axes.insert(kernel.axes.begin(), Axis{"kernel", {W::name}});
      kernel.init = kernel.init != nullptr ? kernel.init : kernels[0].init;
      // Times can be added up only at equal sizes.
      kernel.sizes = kernels[0].sizes;
      kernels[0].max_records = std::min(kernels[0].max_records, kernel.max_records);
    };
    add(Tag<First>{});
    (add(Tag<Rest>{}), ...);
    for (Subject& kernel : kernels) {
      kernel.max_records = kernels[0].max_records;
    }
  }
  return kernels;
}

template <class W>
std::vector<Subject> workload_factory(const char* name);

template <class Program>
std::vector<Subject> program_factory(const char* name);

// A search defines these two after the user's file; see describe/search.hpp.
#ifndef LAYOUTBENCH_DETAIL_SEARCH
template <class W>
std::vector<Subject> workload_factory(const char* name) {
  return describe_all<WholeCross>(name, Tag<W>{});
}

template <class Program>
std::vector<Subject> program_factory(const char* name) {
  return describe_program<Program>(name);
}
#endif

/// A string literal as a template argument.
template <std::size_t Size>
struct Literal {
  char text[Size]{};

  constexpr Literal(const char (&given)[Size]) {  // NOLINT(google-explicit-constructor)
    std::copy_n(given, Size, text);
  }
};

template <class W, Literal Name>
bool register_literal() {
  static constexpr auto name = Name;
  return register_subjects(workload_factory<W>, name.text);
}

template <class Program, Literal Name>
bool register_program(const char* file) {
  static constexpr auto name = Name;
  return register_subjects(program_factory<Program>, name.text, file);
}

}  // namespace detail
}  // namespace layoutbench

/// Adds a program to the benchmark: `LAYOUTBENCH_PROGRAM(Pic, "pic");`.
#define LAYOUTBENCH_PROGRAM(...)                                              \
  [[maybe_unused]] static const bool LAYOUTBENCH_DETAIL_UNIQUE(__COUNTER__) = \
      ::layoutbench::detail::register_program<__VA_ARGS__>(__FILE__)

/// Adds a workload or a `Mix` to the benchmark: `LAYOUTBENCH_WORKLOAD(Drift, "drift");`.
#define LAYOUTBENCH_WORKLOAD(Type, name, ...)                                         \
  [[maybe_unused]] static const bool LAYOUTBENCH_DETAIL_UNIQUE(__COUNTER__) =         \
      LAYOUTBENCH_DETAIL_CHOOSE(                                                      \
          __VA_OPT__(LAYOUTBENCH_DETAIL_ADD_WITH_COMMAS, ) LAYOUTBENCH_DETAIL_ADD, )( \
          Type, name __VA_OPT__(, ) __VA_ARGS__)

#define LAYOUTBENCH_DETAIL_ADD(Type, name) \
  ::layoutbench::detail::register_subjects(::layoutbench::detail::workload_factory<Type>, name)

// The preprocessor splits `Glide<float, 3>` at its comma; a list of template arguments joins it
// again.
#define LAYOUTBENCH_DETAIL_ADD_WITH_COMMAS(...) \
  ::layoutbench::detail::register_literal<__VA_ARGS__>()

#define LAYOUTBENCH_DETAIL_CHOOSE(...) LAYOUTBENCH_DETAIL_CHOOSE_FIRST(__VA_ARGS__)
#define LAYOUTBENCH_DETAIL_CHOOSE_FIRST(first, ...) first
#define LAYOUTBENCH_DETAIL_UNIQUE(number) LAYOUTBENCH_DETAIL_PASTE(layoutbench_workload_, number)
#define LAYOUTBENCH_DETAIL_PASTE(prefix, number) prefix##number

// Here they come back.
#include <layoutbench/leave.hpp>
