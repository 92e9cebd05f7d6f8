#pragma once

#include "bench/measure/cell.hpp"
#include "bench/measure/harness.hpp"

namespace layoutbench::detail {

/// One end of a move: a data set on the device, or a layout in a kind of host memory.
struct Site {
  DataSet data;
  const Memory* host = nullptr;
};

/// Queues a move of all records.
using Mover = std::function<void(End from, End to)>;

/// A cell that moves the inputs and is right if they arrive. A move on the device is timed there,
/// cold; one across the bus is timed on the host's clock, until it is done.
struct Move {
  Site from;
  Site to;
  /// Makes the mover and whatever it needs. Without it, the library's copy moves the records.
  std::function<Mover(Workspace&)> make_mover{};
  /// A move that leaves nothing behind to compare is checked with this one, which does.
  std::function<Mover(Workspace&)> make_checked_mover{};
};

MakeTrial move_trial(const SharedWorkspace& workspace, const Move& move);

}  // namespace layoutbench::detail
