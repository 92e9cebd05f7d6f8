#include "bench/traffic/reuse.hpp"

#include <algorithm>

namespace layoutbench::detail {

void Reuse::add(Index age, double weight) {
  ++all_.sampled;
  all_.launched += weight;
  if (age < gone) {
    kept_.resize(std::max<Index>(kept_.size(), age + 1));
    ++kept_[age].sampled;
    kept_[age].launched += weight;
  }
}

void Reuse::add(const Reuse& more) {
  all_.sampled += more.all_.sampled;
  all_.launched += more.all_.launched;
  kept_.resize(std::max(kept_.size(), more.kept_.size()));
  for (Index age = 0; age < more.kept_.size(); ++age) {
    kept_[age].sampled += more.kept_[age].sampled;
    kept_[age].launched += more.kept_[age].launched;
  }
}

double Reuse::misses(double room) const {
  Sectors older = all_;
  double fitting = 1;
  for (const Sectors& each : kept_) {
    older.launched -= fitting * each.launched;
    older.sampled -= each.sampled;
    // To keep everything for one more turn takes room for each sector that is older still.
    fitting = std::clamp(room / std::max(older.sampled, 1.0), 0.0, 1.0);
    room -= older.sampled;
  }
  return older.launched;
}

}  // namespace layoutbench::detail
