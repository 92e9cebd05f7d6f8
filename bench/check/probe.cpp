#include "bench/check/probe.hpp"

#include <fmt/core.h>

#include "bench/backend/recovery.hpp"

namespace layoutbench::detail {
namespace {

bool has(const Selection& selected, Index column) {
  return std::ranges::binary_search(selected, column);
}

/// Zeroes some columns of every other record that the body loads.
class Blinder final : public Observer {
 public:
  Blinder(const RecordInfo& record, const Selection& hidden) : record_(record), hidden_(hidden) {}

  void loaded(Index /*index*/, std::byte* copy) override {
    for (const Index c : hidden_) {
      std::memset(copy + record_.columns[c].offset_bytes, 0, record_.columns[c].bytes);
    }
  }
  void got(Index /*index*/, Index /*first_column*/, Index /*columns*/) override {}

 private:
  const RecordInfo& record_;
  const Selection& hidden_;
};

/// A few records from the middle, where a grid has no edge, and what the body makes of them.
class Probe {
 public:
  struct Outcome {
    Bytes records;
    Bytes results;
  };

  explicit Probe(const Problem& problem)
      : problem_(problem),
        info_(problem.info()),
        count_(std::min<Index>(problem.count(), info_.pairwise ? 4 : 512)),
        first_(std::min(problem.shape().height() / 2 * problem.shape().width(),
                        problem.count() - count_)),
        inputs_(blank()) {
    problem.generate(first_, count_, inputs_.records.data());
    usual_ = run([](Index, std::byte*) {});
  }

  [[nodiscard]] Selection columns_of(Index member) const {
    Selection columns = all_columns(info_.record);
    std::erase_if(columns, [&](Index c) { return info_.record.columns[c].member != member; });
    return columns;
  }

  [[nodiscard]] bool changes(const Selection& columns) const {
    return differ(info_.record, inputs_.records, usual_.records, columns);
  }

  /// Whether the outcome changes when these columns are zero, as a kernel has undeclared ones.
  [[nodiscard]] bool needs_own(const Selection& columns) const {
    Blinder blinder(info_.record, columns);
    return differs(run([&](Index i, std::byte* record) { blinder.loaded(i, record); }));
  }

  [[nodiscard]] bool needs_others(const Selection& columns) const {
    Blinder blinder(info_.record, columns);
    return differs(run([](Index, std::byte*) {}, &blinder));
  }

  /// Whether it changes when they come from the next record. Unlike zero, that is a value which a
  /// correct body must bear.
  [[nodiscard]] bool depends_on_own(const Selection& columns) const {
    return differs(run([&](Index i, std::byte* record) {
      const std::byte* const next = inputs_.records.data() + (i + 1) % count_ * info_.record.bytes;
      for (const Index c : columns) {
        const Column& column = info_.record.columns[c];
        std::memcpy(record + column.offset_bytes, next + column.offset_bytes, column.bytes);
      }
    }));
  }

 private:
  [[nodiscard]] Outcome blank() const {
    return {{count_ * info_.record.bytes, HostMemory{}},
            {count_ * info_.result.bytes, HostMemory{}}};
  }

  Outcome run(const std::function<void(Index, std::byte*)>& alter,
              Observer* observer = nullptr) const {
    Outcome outcome = blank();
    std::memcpy(outcome.records.data(), inputs_.records.data(), inputs_.records.size());
    for (Index i = 0; i < count_; ++i) {
      if (problem_.visits(first_ + i)) {
        alter(i, outcome.records.data() + i * info_.record.bytes);
      }
    }
    problem_.run_reference(first_, count_, outcome.records.data(), outcome.results.data(),
                           observer);
    return outcome;
  }

  [[nodiscard]] bool differ(const RecordInfo& record, const Bytes& a, const Bytes& b,
                            const Selection& columns) const {
    for (const Index c : columns) {
      for (Index i = 0; i < count_; ++i) {
        const Index offset = i * record.bytes + record.columns[c].offset_bytes;
        if (std::memcmp(a.data() + offset, b.data() + offset, record.columns[c].bytes) != 0) {
          return true;
        }
      }
    }
    return false;
  }

  [[nodiscard]] bool differs(const Outcome& other) const {
    return differ(info_.record, usual_.records, other.records, info_.updates) ||
           differ(info_.record, usual_.records, other.records, info_.writes) ||
           differ(info_.result, usual_.results, other.results, all_columns(info_.result));
  }

  const Problem& problem_;
  const WorkloadInfo& info_;
  Index count_;
  Index first_;
  Outcome inputs_;
  Outcome usual_;
};

Probe make_probe(const Problem& problem) {
  const Suspect suspect = Suspect::shared_step("on a plain array, the workload");
  return Probe(problem);
}

/// The mistake in the declaration of the member with these columns, or null.
const char* find_mistake(const Probe& probe, const WorkloadInfo& info, const Selection& columns) {
  const bool read = has(info.reads, columns[0]);
  const bool updated = has(info.updates, columns[0]);
  const bool written = has(info.writes, columns[0]);
  if (!updated && !written && probe.changes(columns)) {
    return "is written but not declared so; list it in Updates or Writes";
  }
  if (!read && !updated && probe.needs_own(columns)) {
    return written ? "is in Writes, but the body reads it or does not always write it; move it to "
                     "Updates"
                   : "is read but not declared; list it in Reads";
  }
  if (!read && (info.reads_around || info.pairwise) && probe.needs_others(columns)) {
    return updated || written
               ? "is read from other records while this launch writes it; write to a second field"
               : "is read from other records but not declared; list it in Reads";
  }
  return nullptr;
}

}  // namespace

void require_declared_fields(const Problem& problem) {
  const WorkloadInfo& info = problem.info();
  const Probe probe = make_probe(problem);
  for (Index m = 0; m < info.member_names.size(); ++m) {
    const std::string field = info.record_name + "." + info.member_names[m];
    const Suspect suspect = Suspect::shared_step(
        field + " is read but not declared; list it in Reads. With that field zero, the body");
    if (const char* mistake = find_mistake(probe, info, probe.columns_of(m))) {
      throw Error(fmt::format("{} {}", field, mistake));
    }
  }
}

Selection own_reads_needed(const Problem& problem) {
  const Suspect suspect = Suspect::shared_step("with a field from another record, the workload");
  const Probe probe(problem);
  Selection needed = problem.info().reads;
  try {
    std::erase_if(needed, [&](Index c) { return !probe.depends_on_own({c}); });
  } catch (const Error&) {
    // A borrowed value took an index out of range, so the body does read its own record.
    return problem.info().reads;
  }
  return needed;
}

}  // namespace layoutbench::detail
