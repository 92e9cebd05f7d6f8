#pragma once

// The sample of one launch, prepared once for its replay in many layouts.

#include <span>

#include "bench/traffic/trace.hpp"

namespace layoutbench::detail {

/// What a whole launch does with one column.
struct ColumnUse {
  Index collection = 0;
  Index column = 0;
  /// The bytes of each `Operation`, counting a byte each time that it is touched.
  double bytes[operations]{};
  /// The distinct bytes that are read, plus those that are written.
  double used_bytes = 0;
  /// The share of its requests whose lanes lie further apart than two warps' worth of records.
  double gathered_share = 0;
};

/// How the sample of one column and operation stands for the launch.
struct Scale {
  /// The launch's bytes over the sample's.
  double weight = 0;
  /// How many stretches come back to the same byte.
  double visits = 1;
  /// The share of the records over which one stretch ranges, in all and in one turn.
  double reach = 0;
  double reach_at_once = 0;
};

/// What a request moves of each lane's record.
struct Moved {
  Index column;
  Index offset_bytes;
  Index bytes;
};

/// Requests of one warp that do the same to the same records, so that a layout may join them.
struct Bundle {
  const Request* request;
  /// How many bundles its warp has taken before this one.
  std::uint32_t turn;
  Index collection;
  /// The record that each active lane touches.
  std::vector<Index> records;
  /// Empty for a request whose lanes differ in more than the record. Such a request joins no other.
  std::vector<Moved> moved;
};

class Sample {
 public:
  Sample(const Trace& trace, const TracedLaunch& launch);

  [[nodiscard]] const std::vector<ColumnUse>& uses() const { return uses_; }
  [[nodiscard]] Index launched_warps() const { return launch_->warps; }
  /// Block by block, and within a block turn by turn.
  [[nodiscard]] const std::vector<Bundle>& bundles() const { return bundles_; }
  [[nodiscard]] std::span<const Touch> touches(const Request& request) const;
  [[nodiscard]] const Scale& scale(Index collection, Index column, Operation operation) const {
    return scales_[collection][column * operations + static_cast<Index>(operation)];
  }
  /// The bytes of columns that the sample has missed altogether.
  [[nodiscard]] double unseen_bytes() const { return unseen_bytes_; }

 private:
  /// Returns the turn of the bundle that takes the request.
  Index bundle(const Trace& trace, const Request& request);
  void survey(const Trace& trace, std::span<const Index> turns);

  const TracedLaunch* launch_;
  std::vector<Bundle> bundles_;
  std::vector<ColumnUse> uses_;
  std::vector<std::vector<Scale>> scales_;
  double unseen_bytes_ = 0;
};

}  // namespace layoutbench::detail
