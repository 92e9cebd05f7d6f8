#include "bench/replay/plain_arrays.hpp"

#include <fmt/format.h>

#include "bench/replay/kernels.hpp"
#include "bench/replay/layouts.hpp"
#include "bench/replay/partition.hpp"
#include "bench/replay/patterns.hpp"

namespace layoutbench::detail::replay {
namespace {

/// Anything smaller is a number or two. Of the 64 KB of constant memory, half is left to the rest.
constexpr Index least_table_bytes = 32;
constexpr Index most_table_bytes = Index{32} << 10U;
constexpr Index most_packed_arrays = 64;
/// A grid with so few rows at each index holds the fields of its cells, as a lattice does, and
/// their order matters more than a pitch. More rows are the planes of a volume.
constexpr Index most_fields_of_a_cell = 32;

std::vector<const AppKernel*> telling_kernels(const Application& application) {
  std::vector<const AppKernel*> kernels;
  for (const AppKernel& kernel : application.kernels) {
    if (application.is_telling(kernel)) {
      kernels.push_back(&kernel);
    }
  }
  return kernels;
}

/// An array in which every access that counts takes a number of one size.
struct Numbers {
  const Touched* of;
  ScalarField element;
  /// The elements that there is room for in every saved launch, and those up to the last in use.
  Index room = ~Index{0};
  Index used = 0;
  /// The kernels in whose saved launch it is allocated, each with the state that is.
  std::set<std::pair<const AppKernel*, Index>> launches{};
  /// As in `Member`; empty if it cannot be one. With two, the kernel in which they swap.
  std::vector<Index> states{};
  const AppKernel* swapper = nullptr;
};

/// Two allocations are an old and a new state if a kernel that swaps them writes only one. Those
/// of several arrays then belong together, as long as it swaps them all at once.
void find_states(Numbers& numbers, const Application& application) {
  const std::set<Index>& instances = numbers.of->instances;
  const capture::Link pair{*instances.begin(), *instances.rbegin()};
  if (instances.size() == 1) {
    numbers.states = {pair.first};
  }
  if (instances.size() != 2) {
    return;
  }
  for (const AppKernel* kernel : telling_kernels(application)) {
    const KernelHistory& history = *kernel->history;
    if (!history.swaps_in_step || !history.swaps.contains(pair)) {
      continue;
    }
    std::set<Index> written;
    for (const auto& [site, reaches, goes_elsewhere] : kernel->profile.sites) {
      for (Index r = 0; site.action != ptx::Site::Action::load && r < reaches.size(); ++r) {
        written.insert(kernel->extents[reaches[r].array].instance);
      }
    }
    if (written.contains(pair.first) != written.contains(pair.second)) {
      numbers.states = written.contains(pair.second) ? std::vector{pair.first, pair.second}
                                                     : std::vector{pair.second, pair.first};
      numbers.swapper = kernel;
      return;
    }
  }
}

std::optional<Numbers> numbers_in(const Touched& touched, const Application& application) {
  const std::vector<ptx::Access>& telling = touched.touches.telling;
  Numbers numbers{&touched, {"value", 0, telling[0].site.bytes(), Kind::opaque}};
  const Index bytes = numbers.element.bytes;
  for (const auto& [site, reach] : telling) {
    if (site.bytes() != bytes || site.elements > 1 || bytes > sizeof(double)) {
      return std::nullopt;
    }
    numbers.element.kind = site.kind != Kind::opaque ? site.kind : numbers.element.kind;
  }
  for (const auto& [site, reach] : touched.touches.accesses) {
    numbers.used = std::max(numbers.used, divide_up(reach.greatest_bytes + site.bytes(), bytes));
  }
  find_states(numbers, application);
  for (const AppKernel& kernel : application.kernels) {
    for (const Extent& extent : kernel.extents) {
      if (kernel.is_replayed() && touched.instances.contains(extent.instance)) {
        numbers.room = std::min(numbers.room, extent.range.bytes / bytes);
        numbers.launches.emplace(
            &kernel, std::ranges::find(numbers.states, extent.instance) - numbers.states.begin());
      }
    }
  }
  const bool is_long = touched.touches.bytes / bytes >= fewest_records;
  return is_long && touched.names.record_bytes == 0 ? std::optional(numbers) : std::nullopt;
}

AppArray plain_array(const Touched& touched, const ScalarField& element) {
  AppArray array{touched.instances,
                 "",
                 {.type = touched.names.type},
                 record_of("Record", element.bytes, {element}),
                 touched.touches.bytes / element.bytes};
  start_from(array, Form::plain, "plain");
  return array;
}

ScalarField word_of(Index bytes) { return {"value", 0, std::gcd(bytes, 4), Kind::opaque}; }

std::optional<AppArray> rows_of(const Numbers& numbers, std::span<const AppKernel* const> kernels) {
  const Touched& touched = *numbers.of;
  const Index bytes = numbers.element.bytes;
  const Index length = row_length({kernels, touched.instances, bytes, numbers.room});
  if (length == 0 || numbers.used > numbers.room / length * length) {
    return std::nullopt;
  }
  std::vector<ScalarField> fields;
  fields.reserve(numbers.room / length);
  for (Index k = 0; k < numbers.room / length; ++k) {
    fields.push_back({fmt::format("row_{}", k), k * bytes, bytes, numbers.element.kind});
  }
  AppArray array{touched.instances,
                 "",
                 {.type = touched.names.type},
                 record_of("Record", fields.size() * bytes, fields),
                 length};
  start_from(array, Form::rows, "rows");
  return array;
}

/// The widest come first, so that the record has no hole.
AppArray separate_arrays(std::vector<const Numbers*> members, Index count,
                         std::span<const ArrayNames> all_names) {
  std::stable_sort(members.begin(), members.end(), [](const Numbers* a, const Numbers* b) {
    return a->element.bytes > b->element.bytes;
  });
  AppArray array{{}, "", {}, nullptr, count};
  std::vector<ScalarField> fields;
  std::set<std::string> taken;
  Index end = 0;
  for (const Numbers* member : members) {
    const Index instance = member->states[0];
    const ArrayNames& names = all_names[instance];
    const std::string name =
        unique_name(names.name.empty() ? numbered(instance) : names.name, taken);
    fields.push_back({name, end, member->element.bytes, member->element.kind});
    end += member->element.bytes;
    array.instances.insert(member->states.begin(), member->states.end());
    array.members.push_back({member->states});
    array.names.field_types[name] = member->of->names.type;
  }
  array.name = fmt::format("{}_and_{}_more", fields[0].name, fields.size() - 1);
  array.type = record_of("Record", round_up(end, fields[0].bytes), fields);
  start_from(array, Form::separate, "separate");
  return array;
}

/// Moves those that threads take at the same index out of `rest`. They must be of one length but
/// for some padding, and be there whenever the others are.
std::vector<AppArray> pack(std::vector<Numbers>& rest, std::span<const AppKernel* const> kernels,
                           std::span<const ArrayNames> names) {
  std::vector<Watched> watched;
  watched.reserve(rest.size());
  for (const Numbers& each : rest) {
    watched.push_back({kernels, each.of->instances, each.element.bytes, each.room});
  }
  const auto may_join = [](const Numbers& a, const Numbers& b) {
    return !a.states.empty() && !b.states.empty() && a.swapper == b.swapper &&
           a.launches == b.launches && std::max(a.used, b.used) <= std::min(a.room, b.room) &&
           std::max(a.room, b.room) - std::min(a.room, b.room) <= 2 * ptx::most_record_bytes;
  };
  Partition partition(rest.size());
  for (const auto& [a, b] : read_alike(watched)) {
    if (may_join(rest[a], rest[b])) {
      partition.join(a, b);
    }
  }
  std::vector<AppArray> packed;
  std::vector<Numbers> left;
  for (const std::set<Index>& set : partition.sets()) {
    Index count = ~Index{0};
    std::ranges::for_each(set, [&](Index k) { count = std::min(count, rest[k].room); });
    std::vector<const Numbers*> members;
    for (const Index k : set) {
      if (rest[k].used <= count && members.size() < most_packed_arrays) {
        members.push_back(&rest[k]);
      } else {
        left.push_back(rest[k]);
      }
    }
    if (members.size() > 1) {
      packed.push_back(separate_arrays(members, count, names));
    } else if (!members.empty()) {
      left.push_back(*members[0]);
    }
  }
  rest = std::move(left);
  return packed;
}

/// A kernel has one index for the grids of one shape, so they get a pitch together.
void add_grid(std::vector<AppArray>& arrays, AppArray grid) {
  const auto shape_of = [](const AppArray& each) {
    const Column& column = each.type->record.columns[0];
    return std::tuple(each.row_records, each.row_records == 0 ? 0 : each.count / each.row_records,
                      column.bytes, column.kind, each.names.type);
  };
  if (const auto alike = std::ranges::find(arrays, shape_of(grid), shape_of);
      alike != arrays.end()) {
    alike->instances.merge(grid.instances);
  } else {
    arrays.push_back(std::move(grid));
  }
}

}  // namespace

void look_at_use(AppArray& array, const Touches& touches, const Application& application,
                 const capture::Summary& summary) {
  const Index bytes = array.type->record.bytes;
  if (std::has_single_bit(bytes) && bytes < line_bytes && !touches.is_in_blocks) {
    array.row_records =
        odd_grid_width({telling_kernels(application), array.instances, bytes, array.count});
  }
  const auto is_read_together = [](const ptx::Access& access) {
    return access.site.action == ptx::Site::Action::load && !access.site.is_indivisible &&
           access.reach.lane_stride_bytes == 0;
  };
  array.may_be_constant = array.instances.size() == 1 && !touches.is_in_blocks &&
                          touches.bytes >= least_table_bytes && touches.bytes <= most_table_bytes &&
                          summary.arrays[*array.instances.begin()].uploads > 0 &&
                          std::ranges::all_of(touches.accesses, is_read_together);
}

std::vector<AppArray> find_plain_arrays(const Application& application,
                                        std::span<const Touched> touched,
                                        const capture::Summary& summary,
                                        std::span<const ArrayNames> names) {
  const std::vector<const AppKernel*> kernels = telling_kernels(application);
  std::vector<AppArray> arrays;
  std::vector<Numbers> rest;
  for (const Touched& each : touched) {
    if (each.touches.telling.empty() || each.touches.is_in_blocks) {
      continue;
    }
    const std::optional<Numbers> numbers = numbers_in(each, application);
    AppArray array = plain_array(each, numbers ? numbers->element : word_of(each.touches.bytes));
    look_at_use(array, each.touches, application, summary);
    if (array.may_be_constant) {
      arrays.push_back(std::move(array));
    } else if (!numbers) {
      continue;
    } else if (std::optional<AppArray> rows = rows_of(*numbers, kernels);
               rows && (array.row_records == 0 ||
                        rows->type->record.columns.size() <= most_fields_of_a_cell)) {
      arrays.push_back(std::move(*rows));
    } else if (array.row_records != 0) {
      add_grid(arrays, std::move(array));
    } else {
      rest.push_back(*numbers);
    }
  }
  std::ranges::move(pack(rest, kernels, names), std::back_inserter(arrays));
  for (Index k = 0; application.narrowing && k < rest.size(); ++k) {
    arrays.push_back(plain_array(*rest[k].of, rest[k].element));
  }
  return arrays;
}

std::vector<AppArray> find_tables(const Application& application, const CaptureFolder& folder) {
  std::vector<AppArray> arrays;
  for (const AppKernel* kernel : telling_kernels(application)) {
    const SavedLaunch& launch = *kernel->launch;
    for (const auto& [table, reaches] : kernel->profile.tables) {
      AppArray array{{}, "", {}, nullptr};
      Index bytes = 0;
      if (table.parameter && *table.parameter < launch.parameters.size()) {
        array.table = {.kernel = kernel, .parameter = table.parameter};
        array.name = folder.parameter_name(kernel->history->symbol, *table.parameter);
        bytes = launch.arguments()[*table.parameter].size();
      } else if (const auto saved =
                     std::ranges::find(launch.memory, table.name, &SavedMemory::variable);
                 saved != launch.memory.end()) {
        array.table = {.variable = saved->array};
        array.name = short_name(capture::demangled(saved->variable));
        array.names.type = folder.names[saved->array].type;
        bytes = saved->bytes;
      }
      if (!reaches.empty() && bytes >= least_table_bytes &&
          std::ranges::count(arrays, array.table, &AppArray::table) == 0) {
        array.type = record_of("Record", word_of(bytes).bytes, {word_of(bytes)});
        array.count = bytes / word_of(bytes).bytes;
        start_from(array, Form::table, table.parameter ? "argument" : "constant");
        arrays.push_back(std::move(array));
      }
    }
  }
  return arrays;
}

std::optional<Index> table_in(const AppKernel& kernel, const AppArray& array) {
  const std::vector<ptx::TableProfile>& tables = kernel.profile.tables;
  for (Index t = 0; array.form == Form::table && t < tables.size(); ++t) {
    const ptx::Table& table = tables[t].table;
    const auto is_its_variable = [&](const SavedMemory& saved) {
      return saved.array == array.table.variable && saved.variable == table.name;
    };
    if (!tables[t].reaches.empty() &&
        (table.parameter ? array.table.kernel == &kernel && array.table.parameter == table.parameter
                         : std::ranges::any_of(kernel.launch->memory, is_its_variable))) {
      return t;
    }
  }
  return std::nullopt;
}

}  // namespace layoutbench::detail::replay
