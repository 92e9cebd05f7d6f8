#pragma once

// Every layout, with buffers, views and copies. Users include it as <layoutbench/layouts.hpp>.

#include <layoutbench/all_layouts.hpp>
#include <layoutbench/layouts/copy.hpp>
#include <layoutbench/layouts/groups.hpp>
#include <layoutbench/layouts/view_parts.hpp>
