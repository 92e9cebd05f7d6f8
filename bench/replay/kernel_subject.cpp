#include "bench/replay/kernel_subject.hpp"

#include <fmt/format.h>

#include "bench/model/errors.hpp"
#include "bench/replay/extents.hpp"
#include "bench/replay/layouts.hpp"
#include "bench/replay/plain_arrays.hpp"
#include "bench/replay/uses.hpp"

namespace layoutbench::detail::replay {
namespace {

std::shared_ptr<RecordType> plain_type(Kind kind, Index array_bytes) {
  const bool is_float = float_bytes(kind) > 0 && array_bytes % float_bytes(kind) == 0;
  const Index bytes = is_float ? float_bytes(kind) : std::gcd(array_bytes, 4);
  const Column column{0, bytes, bytes, is_float ? kind : Kind::opaque, 0};
  return std::make_shared<RecordType>("word", "word", RecordInfo{bytes, {&column, 1}},
                                      std::vector<Lane>{{0, bytes, column.kind}});
}

/// Sums in another order may differ by rounding, which the check allows only in floating point.
Kind kind_written_to(const AppKernel& kernel, Index extent) {
  for (const auto& [site, reaches, goes_elsewhere] : kernel.profile.sites) {
    if (site.action != ptx::Site::Action::load && site.kind != Kind::opaque &&
        std::ranges::count(reaches, extent, &ptx::Reach::array) > 0) {
      return site.kind;
    }
  }
  return Kind::opaque;
}

/// A launch often writes what the one before has left there, and then doing nothing would pass.
void poison_outputs(const AppKernel& kernel, Index extent, const Stage& stage) {
  const ptx::Array& range = kernel.extents[extent].range;
  const std::vector<bool> marks = bytes_only_written(kernel, extent);
  for (auto start = std::ranges::find(marks, true); start != marks.end();) {
    const auto end = std::find(start, marks.end(), false);
    const std::byte* const first = pointer_to(range.base + (start - marks.begin()));
    const auto bytes = static_cast<Index>(end - start);
    stage.gpu.queue_fill(bytes == marks.size()
                             ? Stripes{first, range.bytes}
                             : Stripes{first, bytes, range.bytes / marks.size(), marks.size()},
                         poison, stage.backend.stream());
    start = std::find(end, marks.end(), true);
  }
}

/// Where the application has the records that start in this extent.
Mapping home_of(const Extent& extent, const RecordInfo& record) {
  const Index count = extent.range.bytes / record.bytes;
  const std::byte* const base = pointer_to(extent.range.base);
  return extent.column ? placed_at(column_mapping(record, count, count, count), base)
                       : plain_mapping(record, count, base);
}

Mapping home_of_separate(const AppKernel& kernel, std::span<const Index> extents,
                         const AppArray& array) {
  const Index columns = array.members.size();
  Mapping home = blank_mapping(array.type->record, array.count, array.count, columns, columns);
  for (const Index e : extents) {
    const ptx::Array& range = kernel.extents[e].range;
    const Index c = kernel.extents[e].column.value_or(0);
    home.regions[c] = {range.bytes, 1, false, pointer_to(range.base), range.bytes};
    home.planes[c] = {c, 0, range.record_bytes};
    home.slots[c] = {c, 0};
  }
  return home;
}

}  // namespace

KernelSubject::KernelSubject(const Application& application, const AppKernel& replayed,
                             const Stage& stage)
    : kernel(replayed),
      application_(application),
      stage_(stage),
      subject_(std::make_shared<Subject>(replayed.name)),
      harness_(share_harness(share_workspace({subject_}, 1, 1))),
      variables_(variables_of(replayed)) {
  subject_->must_change_data = false;
  subject_->has_private_data = true;
  subject_->fill = [this](Setup& /*setup*/) { return fill(); };
  for (const Index a : kernel.arrays) {
    add_array(application.arrays[a], a);
  }
  for (const Index e : touched_extents(kernel)) {
    const Extent& extent = kernel.extents[e];
    if (!extent.array || std::ranges::count(kernel.arrays, *extent.array) == 0) {
      const std::string& name = stage.folder.names[extent.instance].name;
      const auto words = plain_type(kind_written_to(kernel, e), extent.range.bytes);
      add_extents({e}, words, name.empty() ? "an array without a name" : name,
                  plain_mapping(words->record, extent.range.bytes / words->record.bytes,
                                pointer_to(extent.range.base)));
    }
  }
  for (const SavedMemory* variable : variables_) {
    Collection& added = subject_->add_collection(plain_type(Kind::opaque, variable->bytes));
    added.label = added.column_labels[0] = capture::demangled(variable->variable);
    sources_.push_back(
        {{nullptr, pointer_to(variable->base), variable->bytes / added.element().bytes}});
  }
  subject_->add_variant(variant(Assignment(kernel.arrays.size())));
}

void KernelSubject::add_array(const AppArray& array, Index position) {
  std::vector<Index> extents;
  for (Index e = 0; e < kernel.extents.size(); ++e) {
    if (kernel.extents[e].array == position) {
      extents.push_back(e);
    }
  }
  const std::set<Index> touched = touched_extents(kernel);
  if (array.form == Form::table) {
    add_table(array);
  } else if (array.form == Form::separate) {
    std::map<Index, std::vector<Index>> by_state;
    for (const Index e : extents) {
      by_state[kernel.extents[e].state].push_back(e);
    }
    for (const auto& [state, own] : by_state) {
      if (std::ranges::any_of(own, [&](Index e) { return touched.contains(e); })) {
        add_extents(own, array.type, array.name, home_of_separate(kernel, own, array));
      }
    }
  } else {
    for (const Index e : extents) {
      if (touched.contains(e)) {
        add_extents({e}, array.type, array.name, home_of(kernel.extents[e], array.type->record));
      }
    }
  }
}

void KernelSubject::add_extents(std::vector<Index> extents,
                                const std::shared_ptr<RecordType>& records, const std::string& name,
                                const Mapping& home) {
  Collection& added = subject_->add_collection(records);
  added.home = home;
  added.label = name;
  for (Index c = 0; c < added.column_labels.size(); ++c) {
    added.column_labels[c] = extents.size() > 1 ? records->column_names[c]
                             : added.column_labels.size() == 1
                                 ? name
                                 : name + "[i]." + records->column_names[c];
  }
  sources_.push_back({{nullptr, nullptr, home.count}, std::move(extents)});
}

void KernelSubject::add_table(const AppArray& array) {
  Collection& added = subject_->add_collection(array.type);
  added.label = added.column_labels[0] = array.name;
  const auto saved = std::ranges::find_if(
      variables_, [&](const SavedMemory* each) { return each->array == array.table.variable; });
  const void* const bytes =
      array.table.parameter
          ? static_cast<const void*>(kernel.profile.arguments[*array.table.parameter].data())
          : pointer_to((*saved)->base);
  sources_.push_back({{nullptr, bytes, array.count}});
}

Filled KernelSubject::fill() const {
  const std::vector<SavedMemory> memory = memory_needed_by(kernel);
  // The launches of other kernels have been there since.
  stage_.gpu.mark_stale(memory);
  stage_.gpu.restore(memory);
  for (const Index e : touched_extents(kernel)) {
    poison_outputs(kernel, e, stage_);
  }
  Filled filled;
  std::ranges::transform(sources_, std::back_inserter(filled.arrays), &Source::inputs);
  return filled;
}

const Variant& KernelSubject::variant(const Assignment& layouts) {
  std::unique_lock lock(mutex_);
  if (!variants_.contains(layouts)) {
    lock.unlock();
    Variant made = make_variant(layouts);
    lock.lock();
    variants_.emplace(layouts, std::move(made));
  }
  return variants_.at(layouts);
}

Variant KernelSubject::make_variant(const Assignment& layouts,
                                    const NarrowRecords& narrowed) const {
  Variant made{.layouts = layouts, .on_gpu = stage_.backend.info().kind.gpu};
  try {
    bind_code(made, changes_for(layouts, narrowed), narrowed);
  } catch (const Unsupported& reason) {
    made.obstacle = reason.what();
  }
  return made;
}

KernelSubject::Changes KernelSubject::changes_for(const Assignment& layouts,
                                                  const NarrowRecords& narrowed) const {
  Changes changes;
  const std::set<Index> touched = touched_extents(kernel);
  for (const Collection& collection : subject_->collections) {
    if (!collection.record || layouts[*collection.record] == 0) {
      continue;
    }
    const Index layout = layouts[*collection.record];
    const Index position = kernel.arrays[*collection.record];
    const AppArray& array = application_.arrays[position];
    if (const std::optional<Index> table = table_in(kernel, array);
        table && changes_route(array, layout)) {
      changes.tables.push_back({*table, collection.position});
    }
    const LayoutInfo& wide = array.type->layouts[layout];
    const auto narrow = narrowed.find(position);
    for (const Index e : sources_[collection.position].extents) {
      const Extent& extent = kernel.extents[e];
      ptx::Origin origin = origin_of(extent, array, collection.position);
      if (!touched.contains(e)) {
        continue;
      }
      if (changes_route(array, layout)) {
        changes.targets.push_back(ptx::Target::in_constant_memory(e, extent.range));
        changes.targets.back().owner = collection.position;
      } else if (narrow == narrowed.end()) {
        changes.targets.emplace_back(e, extent.range, wide.scheme, origin);
      } else {
        origin.narrow = narrow->second.types;
        const Mapping& mapping =
            changes.targets.emplace_back(e, extent.range, narrow->second.scheme(), origin).mapping;
        if (mapping.bytes() > wide.map(mapping.count).bytes()) {
          throw Unsupported("with its padding it would take no less memory");
        }
      }
    }
  }
  return changes;
}

void KernelSubject::bind_code(Variant& variant, const Changes& changes,
                              const NarrowRecords& narrowed) const {
  const ptx::Rewritten code =
      changes_nothing(variant.layouts)
          ? ptx::Rewritten{}
          : ptx::rewrite(kernel.code, kernel.profile, changes.targets, changes.tables);
  const std::shared_ptr<const LoadedKernel> loaded = stage_.gpu.load(kernel, code.text);
  // By collection, the module's own copy of it.
  std::map<Index, std::span<std::byte>> variables;
  for (Index v = 0; v < variables_.size(); ++v) {
    const std::span<std::byte> bytes = loaded->variable(variables_[v]->variable);
    variables[sources_.size() - variables_.size() + v] =
        bytes.first(std::min(bytes.size(), variables_[v]->bytes));
  }
  std::map<Index, std::span<std::byte>> with_constants = variables;
  for (const ptx::Target& target : changes.targets) {
    if (target.is_constant) {
      with_constants[target.owner] = loaded->variable(target.constant_name());
    }
  }
  Gpu* const gpu = &stage_.gpu;
  variant.resources = loaded->resources();
  variant.run = [loaded](const LaunchCall& call) { loaded->launch(call.stream); };
  variant.write_variables = [this, gpu, with_constants, narrowed, bases = code.bases,
                             table = loaded->variable(ptx::bases_name)](const LaunchCall& call) {
    for (const auto& [c, own] : with_constants) {
      gpu->queue_copy(own.data(), call.collections[c].regions[0].base, own.size(), call.stream);
    }
    for (const Collection& collection : subject_->collections) {
      const Index c = collection.position;
      if (const auto narrow =
              collection.record ? narrowed.find(kernel.arrays[*collection.record]) : narrowed.end();
          narrow != narrowed.end()) {
        gpu->queue_narrowing(harness_.get(stage_.backend)->workspace->problem.inputs(c).kept(),
                             narrow->second.laid_over(call.collections[c]), narrow->second.types,
                             call.stream);
      }
    }
    std::vector<const std::byte*> addresses;
    addresses.reserve(bases.size());
    for (const auto& [owner, offset_bytes] : bases) {
      addresses.push_back(call.collections[owner].regions[0].base + offset_bytes);
    }
    gpu->queue_copy(table.data(), addresses.data(),
                    std::min(table.size(), addresses.size() * sizeof(void*)), call.stream);
  };
  variant.read_variables = [gpu, variables](const LaunchCall& call) {
    for (const auto& [c, own] : variables) {
      gpu->queue_copy(call.collections[c].regions[0].base, own.data(), own.size(), call.stream);
    }
  };
}

}  // namespace layoutbench::detail::replay
