#pragma once

#include <layoutbench/layouts/record.hpp>

namespace workloads {

struct Body {
  float x, y, vx, vy, m;
};
LAYOUTBENCH_RECORD(Body, x, y, vx, vy, m);

}  // namespace workloads
