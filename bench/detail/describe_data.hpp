#pragma once

// The old path of this header.

#include <layoutbench/bench/describe/data.hpp>
