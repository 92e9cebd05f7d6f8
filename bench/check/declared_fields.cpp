#include "bench/check/declared_fields.hpp"

#include <fmt/format.h>

#include "bench/backend/recovery.hpp"
#include "bench/data/values.hpp"

namespace layoutbench::detail {
namespace {

constexpr Index probed_records = 512;
/// An all-pairs body runs each probed record against all others, so it gets few.
constexpr Index probed_pairwise_records = 4;

/// A few records from the middle, where a grid has no edge, and what the body makes of them.
class Probe {
 public:
  explicit Probe(RecordRunner& runner)
      : runner_(runner),
        problem_(runner.problem()),
        type_(runner.type()),
        count_(std::min<Index>(problem_.count(), runner.function().pairwise
                                                     ? probed_pairwise_records
                                                     : probed_records)),
        first_(std::min(problem_.shape().height() / 2 * problem_.shape().width(),
                        problem_.count() - count_)),
        inputs_(runner.inputs(first_, count_)),
        usual_(runner.run(inputs_, {.first = first_})) {}

  [[nodiscard]] Selection columns_of(Index member) const {
    Selection columns = all_columns(type_.record);
    std::erase_if(columns, [&](Index c) { return type_.record.columns[c].member != member; });
    return columns;
  }

  [[nodiscard]] bool changes(const Selection& columns) const {
    return differs_in(inputs_, 0, columns);
  }

  /// Whether the outcome changes when these columns are zero, as a kernel has undeclared ones.
  [[nodiscard]] bool needs_own(const Selection& columns) const {
    return differs_after(columns, [](Index, const Column& column, std::byte* value) {
      std::memset(value, 0, column.bytes);
    });
  }

  [[nodiscard]] bool needs_others(const Selection& columns) const {
    std::vector<ByteMask> blind(type_.record.bytes);
    for (const Index c : columns) {
      const Column& column = type_.record.columns[c];
      std::fill_n(&blind[column.offset_bytes], column.bytes, ByteMask{.keep = 0});
    }
    return differs(runner_.run(inputs_, {.first = first_, .masks = blind}));
  }

  /// Whether it changes when they come from the next record. Unlike zero, that is a value which a
  /// correct body must bear.
  [[nodiscard]] bool depends_on_own(const Selection& columns) const {
    return differs_after(columns, [&](Index i, const Column& column, std::byte* value) {
      std::memcpy(value, inputs_.element(0, (i + 1) % count_) + column.offset_bytes, column.bytes);
    });
  }

 private:
  /// Whether the outcome changes once `alter(position, column, value)` has changed the inputs.
  template <class Alter>
  [[nodiscard]] bool differs_after(const Selection& columns, Alter alter) const {
    const Batch altered = inputs_.clone();
    for (Index i = 0; i < count_; ++i) {
      for (const Index c : columns) {
        const Column& column = type_.record.columns[c];
        if (problem_.visits(first_ + i)) {
          alter(i, column, altered.element(0, i) + column.offset_bytes);
        }
      }
    }
    return differs(runner_.run(altered, {.first = first_}));
  }

  [[nodiscard]] bool differs_in(const Batch& other, Index output, const Selection& columns) const {
    for (const Index c : columns) {
      for (const Lane& lane : problem_.collections()[output].type->column_lanes[c]) {
        for (Index i = 0; i < count_; ++i) {
          if (!same_bits(lane, usual_.element(output, i), other.element(output, i))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  [[nodiscard]] bool differs(const Batch& other) const {
    for (const Collection& each : problem_.collections()) {
      if (each.declared && differs_in(other, each.position, each.declared->stored())) {
        return true;
      }
    }
    return false;
  }

  RecordRunner& runner_;
  const Problem& problem_;
  const RecordType& type_;
  Index count_;
  Index first_;
  Batch inputs_;
  Batch usual_;
};

Probe make_probe(RecordRunner& runner) {
  const CrashScope crash_scope = CrashScope::shared_step(on_a_plain_array);
  return Probe(runner);
}

/// The mistake in the declaration of the member with these columns, or null.
const char* find_mistake(const Probe& probe, const RecordRunner& runner, const Selection& columns) {
  const bool read = selects(runner.declared().reads, columns[0]);
  const bool updated = selects(runner.declared().updates, columns[0]);
  const bool written = selects(runner.declared().writes, columns[0]);
  if (!updated && !written && probe.changes(columns)) {
    return "is written but not declared so; list it in Updates or Writes";
  }
  if (!read && !updated && probe.needs_own(columns)) {
    return written ? "is in Writes, but the body reads it or does not always write it; move it to "
                     "Updates"
                   : "is read but not declared; list it in Reads";
  }
  if (!read && runner.function().reads_others() && probe.needs_others(columns)) {
    return updated || written
               ? "is read from other records while this launch writes it; write to a second field"
               : "is read from other records but not declared; list it in Reads";
  }
  return nullptr;
}

}  // namespace

void require_declared_fields(RecordRunner& runner) {
  const RecordType& type = runner.type();
  const Probe probe = make_probe(runner);
  for (Index m = 0; m < type.member_names.size(); ++m) {
    const std::string field = type.name + "." + type.member_names[m];
    const CrashScope crash_scope = CrashScope::shared_step(
        field + " is read but not declared; list it in Reads. With that field zero, the body");
    if (const char* mistake = find_mistake(probe, runner, probe.columns_of(m))) {
      throw Error(fmt::format("{} {}", field, mistake));
    }
  }
}

Selection own_reads_needed(RecordRunner& runner) {
  const CrashScope crash_scope =
      CrashScope::shared_step("with a field from another record, the workload");
  const Probe probe(runner);
  const Selection& reads = runner.declared().reads;
  Selection needed = reads;
  try {
    std::erase_if(needed, [&](Index c) { return !probe.depends_on_own({c}); });
  } catch (const Error&) {
    // A borrowed value took an index out of range, so the body does read its own record.
    return reads;
  }
  return needed;
}

}  // namespace layoutbench::detail
