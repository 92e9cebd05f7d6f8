#pragma once

// What a workload can use to shape its benchmark: data, parameters, tolerance and twins.

#include <layoutbench/kernels/workload.hpp>
#include <layoutbench/layouts/shape.hpp>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace layoutbench {

namespace detail {

struct SideArrays;

/// The finaliser of SplitMix64: every bit of the input changes about half of the output's.
LAYOUTBENCH_HD constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

inline constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15U;

/// A value for each of a workload's axes.
using Choices = std::vector<std::pair<std::string, std::string>>;

}  // namespace detail

/// Numbers that depend only on the run's seed and an index, so that any record can be made again.
/// It also drives the distributions of `<random>` and `std::shuffle`.
class Random {
 public:
  using result_type = std::uint64_t;

  Random(std::uint64_t seed, Index index)
      : state_(detail::scramble(detail::scramble(seed) + index * detail::golden_gamma)) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() { return detail::scramble(state_ += detail::golden_gamma); }

  double uniform(double low, double high) {
    return low + (high - low) * 0x1p-53 * static_cast<double>((*this)() >> 11U);
  }

  /// From 0 to `bound - 1`.
  Index below(Index bound) {
    return static_cast<Index>(static_cast<__uint128_t>((*this)()) * bound >> 64U);
  }

 private:
  std::uint64_t state_;
};

/// An axis of the workload's own, such as `{"index", {"sequential", "random"}}`.
struct Axis {
  std::string key;
  std::vector<std::string> values;
};

/// A written floating-point value passes within `absolute + relative * |expected|`.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// What `prepare` or `fill` knows of the cell, and where it gets its side arrays.
class Setup {
 public:
  Setup(Shape shape, detail::Choices choices, std::uint64_t seed)
      : shape_(shape), choices_(std::move(choices)), seed_(seed) {}

  [[nodiscard]] Shape shape() const { return shape_; }
  [[nodiscard]] Index count() const { return shape_.count(); }
  /// A stream apart from those that make the records.
  [[nodiscard]] Random random() const { return {~seed_, 0}; }

  /// The value of one of the workload's axes in this cell.
  [[nodiscard]] const std::string& choice(const std::string& key) const {
    for (const auto& [each, value] : choices_) {
      if (each == key) {
        return value;
      }
    }
    throw Error("the workload has no axis '" + key + "'; add it to axes()");
  }

  /// Gives `array`, a member of the parameters or of a program, `size` elements for the caller to
  /// fill. The library owns them and copies them to the device.
  template <class T>
  std::span<T> allocate(Array<T>& array, Index size) {
    const auto elements = std::make_shared<std::vector<T>>(size);
    array = {elements->data(), size};
    arrays_.push_back({&array.data, {elements, elements->data()}, size * sizeof(T)});
    return *elements;
  }

 private:
  friend detail::SideArrays;

  struct SideArray {
    const void* pointer_in_params;
    std::shared_ptr<void> elements;
    Index bytes;
  };

  Shape shape_;
  detail::Choices choices_;
  std::uint64_t seed_;
  std::vector<SideArray> arrays_;
};

/// The data as a hand-written kernel sees it.
struct TwinData {
  Index count;
  /// The address of each column of record 0: for `soa` its array, for `aos` the first is the base.
  std::span<void* const> columns;
  void* results;

  template <class T>
  [[nodiscard]] T* column(Index c) const {
    return static_cast<T*>(columns[c]);
  }
};

/// A hand-written kernel that is checked and timed beside the generic one, as `path:<path>_twin`.
template <class Params>
struct Twin {
  const char* layout;
  const char* path;
  void (*launch)(const TwinData& data, const Params& params, Stream stream);
  /// The `__global__` function, for its registers and occupancy, and its block size. A twin without
  /// one runs on the host backend.
  const void* kernel = nullptr;
  unsigned threads = 0;
};

}  // namespace layoutbench
