#include "bench/data/snapshot.hpp"

namespace layoutbench::detail {
namespace {

/// Bytes that lie side by side in each element of a plane.
struct ByteRun {
  Index plane;
  Index offset_bytes;
  Index bytes;

  auto operator<=>(const ByteRun&) const = default;
};

std::vector<ByteRun> byte_runs(const Mapping& mapping, const Selection& columns) {
  std::vector<ByteRun> each;
  for (const Index c : columns) {
    each.push_back(
        {mapping.slots[c].plane, mapping.slots[c].offset_bytes, mapping.record.columns[c].bytes});
  }
  std::sort(each.begin(), each.end());
  std::vector<ByteRun> joined;
  for (const ByteRun& run : each) {
    if (!joined.empty() && joined.back().plane == run.plane &&
        joined.back().offset_bytes + joined.back().bytes == run.offset_bytes) {
      joined.back().bytes += run.bytes;
    } else {
      joined.push_back(run);
    }
  }
  return joined;
}

}  // namespace

std::vector<Strand> strands_of(const Mapping& mapping, const Selection& columns, Shape shape,
                               Index width, std::byte* packed) {
  std::vector<Strand> strands;
  const auto add = [&](Strand strand) {
    if (strand.count * strand.bytes > 0) {
      strand.packed = packed;
      packed += round_up(strand.count * strand.bytes, vector_bytes);
      strands.push_back(strand);
    }
  };
  for (const ByteRun& run : byte_runs(mapping, columns)) {
    const Plane& plane = mapping.planes[run.plane];
    const Index pitch_bytes = mapping.regions[plane.region].pitch_bytes;
    if (run.bytes < plane.stride_bytes || width < shape.width()) {
      add({.start = mapping.row_start(plane, 0) + run.offset_bytes,
           .packed = nullptr,
           .bytes = run.bytes,
           .count = width * shape.height(),
           .stride_bytes = plane.stride_bytes,
           .row_records = mapping.row_records,
           .pitch_bytes = pitch_bytes,
           .taken = width,
           .period = shape.width()});
      continue;
    }
    // With no gaps between elements a row is one run, which can move in wider words.
    const auto add_rows = [&](Index first, Index rows, Index records) {
      add({.start = rows * records == 0 ? nullptr : mapping.row_start(plane, first),
           .packed = nullptr,
           .bytes = records * run.bytes,
           .count = rows,
           .stride_bytes = pitch_bytes,
           .row_records = rows,
           .pitch_bytes = 0,
           .taken = rows,
           .period = rows});
    };
    const Index full_rows = mapping.count / mapping.row_records;
    add_rows(0, full_rows, mapping.row_records);
    add_rows(full_rows, 1, mapping.count % mapping.row_records);
  }
  return strands;
}

Snapshot::Snapshot(const Problem& problem, std::function<bool(Index)> changes)
    : problem_(problem), changes_(std::move(changes)), packed_(problem.collections().size()) {
  for (const Collection& collection : problem.collections()) {
    if (collection.declared && !collection.declared->updates.empty()) {
      const Selection& updates = collection.declared->updates;
      // A column gives at most two strands, and each starts on a whole vector.
      const Index bytes = problem.visited() * collection.element().bytes_of(updates) +
                          2 * updates.size() * vector_bytes;
      problem.backend().require_room(bytes + problem.count() * collection.element().bytes);
      packed_[collection.position] = Bytes(bytes, problem.backend().memory());
    }
  }
}

void Snapshot::take(std::span<const Mapping> collections) {
  strands_.clear();
  copied_whole_.clear();
  for (Index c = 0; c < collections.size(); ++c) {
    if (const std::optional<DeclaredFields>& declared = problem_.collections()[c].declared) {
      std::ranges::copy(strands_of(collections[c], declared->updates, problem_.shape(),
                                   problem_.visited_width(), packed_[c].data()),
                        std::back_inserter(strands_));
    } else if (changes_(c)) {
      copied_whole_.emplace_back(c, collections[c]);
    }
  }
  problem_.backend().move_strands(strands_, Packing::pack);
}

void Snapshot::restore() const {
  problem_.backend().move_strands(strands_, Packing::unpack);
  for (const auto& [collection, mapping] : copied_whole_) {
    problem_.inputs(collection).queue_copy_to(mapping);
  }
}

}  // namespace layoutbench::detail
