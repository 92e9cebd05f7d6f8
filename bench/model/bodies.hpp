#pragma once

// The bodies that a step launches through `on`.

#include <layoutbench/bench/model/variant.hpp>

namespace layoutbench::detail {

/// Numbers the bodies of one step in the order of their first launch. A lambda has another type in
/// each layout, but the same number.
class BodyList : public LaunchWatcher {
 public:
  BodyList() = default;
  BodyList(const BodyList&) = delete;
  BodyList& operator=(const BodyList&) = delete;
  virtual ~BodyList() = default;

  void before(const std::type_info& body) override;
  void after() override {}

  std::vector<const std::type_info*> bodies;
  /// The number of the last one launched.
  Index current = 0;
};

/// A short name for each, such as `Push`, `lambda` and `lambda-2`.
std::vector<std::string> body_names(const std::vector<const std::type_info*>& bodies);

}  // namespace layoutbench::detail
