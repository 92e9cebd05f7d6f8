#include "bench/replay/arrays.hpp"

#include <fmt/format.h>

#include "bench/replay/extents.hpp"
#include "bench/replay/kernels.hpp"
#include "bench/replay/partition.hpp"
#include "bench/replay/plain_arrays.hpp"

namespace layoutbench::detail::replay {
namespace {

bool is_write(const ptx::Access& access) { return access.site.action != ptx::Site::Action::load; }

Touches touches_of(const AppKernel& kernel, Index extent, bool is_telling) {
  const std::vector<ptx::Access> own = ptx::accesses_to(kernel.profile, extent);
  const auto takes_a_block = [&](const ptx::SiteProfile& seen) {
    return seen.site.action == ptx::Site::Action::block &&
           std::ranges::count(seen.reaches, extent, &ptx::Reach::array) > 0;
  };
  return {own,
          is_telling ? own : std::vector<ptx::Access>{},
          {{&kernel, std::ranges::any_of(own, is_write)}},
          kernel.extents[extent].range.bytes,
          kernel.profile.is_among_many[extent] || kernel.extents[extent].memory.size() > 1 ||
              std::ranges::any_of(kernel.profile.sites, takes_a_block)};
}

/// Padding, too, is copied with a struct, so it needs a place in every layout.
std::vector<ScalarField> with_padding(const ArrayNames& names) {
  std::vector<ScalarField> fields;
  Index end = 0;
  const auto pad_to = [&](Index offset) {
    while (end < offset) {
      const Index bytes =
          std::min(std::gcd(end | names.record_bytes, 8), std::bit_floor(offset - end));
      fields.push_back({fmt::format("padding at {}", end), end, bytes, Kind::opaque});
      end += bytes;
    }
  };
  for (const ScalarField& field : names.fields) {
    pad_to(field.offset_bytes);
    fields.push_back(field);
    end = field.offset_bytes + field.bytes;
  }
  pad_to(names.record_bytes);
  return fields;
}

/// The type of those instances that have one, unless they disagree.
ArrayNames common_names(const std::set<Index>& instances, std::span<const ArrayNames> names) {
  ArrayNames common;
  for (const Index instance : instances) {
    const ArrayNames& own = names[instance];
    if (!own.type.empty() && !common.type.empty() && own.type != common.type) {
      return {};
    }
    if (common.record_bytes == 0 && !own.type.empty()) {
      common = own;
    }
  }
  // A struct around one number says no more than that number's type.
  common = common.fields.size() > 1 ? common : ArrayNames{.type = common.type};
  common.name = names[*instances.begin()].name;
  return common;
}

std::optional<AppArray> records_in(const Touched& touched) {
  const Touches& touches = touched.touches;
  AppArray array{touched.instances, "", touched.names, nullptr};
  const std::optional<Index> bytes =
      array.is_struct() ? array.names.record_bytes : ptx::record_bytes_of(touches.telling);
  if (touches.kernels.empty() || !bytes || touches.bytes / *bytes < fewest_records) {
    return std::nullopt;
  }
  array.count = touches.bytes / *bytes;
  for (const ptx::Access& access : touches.accesses) {
    array.widest_access_bytes = std::max(array.widest_access_bytes, access.site.bytes());
  }
  array.type = record_of(
      array.names.type.empty() ? "Record" : array.names.type, *bytes,
      array.is_struct() ? with_padding(array.names) : ptx::fields_of(touches.accesses, *bytes));
  return array;
}

/// Whether allocations that must share a layout have the same record.
bool are_alike(const AppArray& array, std::span<const Touches> touches,
               std::span<const ArrayNames> names) {
  const Index bytes = array.type->record.bytes;
  return std::ranges::all_of(array.instances, [&](Index instance) {
    const ArrayNames& named = names[instance];
    const Touches& own = touches[instance];
    // One that is accessed number by number may be the copy of another, if it is as large.
    const bool may_be_alike = own.telling.empty() || own.bytes / bytes == array.count;
    const Index seen = ptx::record_bytes_of(own.telling).value_or(may_be_alike ? bytes : 0);
    return (named.record_bytes == 0 || named.type == array.names.type) &&
           (array.is_struct() || (seen != 0 && (seen % bytes == 0 || bytes % seen == 0)));
  });
}

bool is_of_library(const AppKernel& kernel) {
  return kernel.history->symbol.starts_with("_ZN3cub") ||
         kernel.history->symbol.starts_with("_ZN6thrust");
}

/// An algorithm allocates its scratch memory during the call, and the user cannot change that.
bool may_be_scratch(const AppArray& array, const Application& application) {
  const auto is_users = [](const AppKernel& kernel) {
    return kernel.launch && !is_of_library(kernel);
  };
  const auto is_allocated_in = [&](const AppKernel& kernel) {
    return std::ranges::any_of(kernel.launch->memory, [&](const SavedMemory& memory) {
      return array.instances.contains(memory.array);
    });
  };
  const auto is_touched_by = [&](const AppKernel& kernel) {
    return kernel.is_replayed() && std::ranges::any_of(touched_extents(kernel), [&](Index e) {
             return array.instances.contains(kernel.extents[e].instance);
           });
  };
  return array.copies.uploads + array.copies.downloads == 0 &&
         std::ranges::any_of(application.kernels, is_users) &&
         std::ranges::none_of(application.kernels, [&](const AppKernel& kernel) {
           return is_users(kernel) && (is_allocated_in(kernel) || is_touched_by(kernel));
         });
}

void add_history(AppArray& array, const capture::Summary& summary,
                 std::span<const ArrayNames> names) {
  for (const Index instance : array.instances) {
    array.name = array.name.empty() ? names[instance].name : array.name;
    array.copies += summary.arrays[instance];
  }
  for (Member& member : array.members) {
    for (const Index instance : member.instances) {
      const capture::ArrayHistory& own = summary.arrays[instance];
      member.copies += own;
      // `cudaMemset` cannot clear one field of a packed array, so that costs a conversion too.
      member.copies += {.uploads = own.fills, .upload_bytes = own.fills * own.bytes};
    }
  }
}

}  // namespace

void name_arrays(std::span<AppArray> arrays) {
  std::set<std::string> taken;
  for (AppArray& array : arrays) {
    array.name =
        unique_name(array.name.empty() ? numbered(*array.instances.begin()) : array.name, taken);
  }
}

std::vector<AppArray> find_arrays(const Application& application, const capture::Summary& summary,
                                  std::span<const ArrayNames> names) {
  std::vector<Touches> touches(summary.arrays.size());
  Partition partition(touches.size());
  const std::set<capture::Link> no_links;
  for (const auto& [a, b] : summary.links) {
    partition.join(a, b);
  }
  for (const AppKernel& kernel : application.kernels) {
    if (!kernel.is_replayed()) {
      continue;
    }
    const bool is_telling = application.is_telling(kernel);
    for (const auto& [a, b] : is_telling ? kernel.history->swaps : no_links) {
      partition.join(a, b);
    }
    for (const Index e : touched_extents(kernel)) {
      const Extent& extent = kernel.extents[e];
      for (const SavedMemory& block : extent.memory.subspan(1)) {
        partition.join(block.array, extent.instance);
      }
      touches[extent.instance].add(touches_of(kernel, e, is_telling));
    }
    for (const ptx::SiteProfile& site : kernel.profile.sites) {
      for (const ptx::Reach& reach : site.reaches) {
        partition.join(kernel.extents[reach.array].instance,
                       kernel.extents[site.reaches[0].array].instance);
      }
    }
  }
  const auto gather = [&](const std::set<Index>& instances) {
    Touched all{instances, {}, common_names(instances, names)};
    std::ranges::for_each(instances, [&](Index instance) { all.touches.add(touches[instance]); });
    return all;
  };
  // Arrays that the same kernels read and write alike get one row of advice, as the three of a
  // vector do.
  std::map<std::tuple<std::string, Index, Index, decltype(Touches::kernels)>, Index> first_alike;
  for (const std::set<Index>& instances : partition.sets()) {
    const Touched touched = gather(instances);
    if (const std::optional<AppArray> array = records_in(touched)) {
      const auto alike = first_alike.try_emplace(
          {array->names.type, array->type->record.bytes, array->count, touched.touches.kernels},
          *instances.begin());
      partition.join(*instances.begin(), alike.first->second);
    }
  }
  std::vector<AppArray> arrays;
  std::vector<Touched> rest;
  for (const std::set<Index>& instances : partition.sets()) {
    Touched touched = gather(instances);
    if (std::optional<AppArray> array = records_in(touched)) {
      look_at_use(*array, touched.touches, application, summary);
      if (!are_alike(*array, touches, names)) {
        array->obstacle = "the same code also reaches an array of other records";
      }
      arrays.push_back(std::move(*array));
    } else {
      rest.push_back(std::move(touched));
    }
  }
  std::ranges::move(find_plain_arrays(application, rest, summary, names),
                    std::back_inserter(arrays));
  for (AppArray& array : arrays) {
    add_history(array, summary, names);
    if (may_be_scratch(array, application)) {
      array.obstacle = "it may be the scratch memory of Thrust or CUB";
    }
  }
  return arrays;
}

}  // namespace layoutbench::detail::replay
