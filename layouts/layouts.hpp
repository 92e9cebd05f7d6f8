#pragma once

// Every layout, with buffers and copies. Users include it as <layoutbench/layouts.hpp>.

#include <layoutbench/all_layouts.hpp>
#include <layoutbench/layouts/copy.hpp>
#include <layoutbench/layouts/groups.hpp>
