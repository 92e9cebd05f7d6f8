#pragma once

#include <map>

#include "bench/check/expected.hpp"

namespace layoutbench::detail {

/// Says whether what a launch left on the backend is right. Most give the very bits of the
/// reference, which their digest shows without a copy to the host. Any other digest is judged once.
class Verifier {
 public:
  /// Throws `Error` for a mistake in the subject itself, which would fail every cell.
  explicit Verifier(const Workspace& workspace);
  Verifier(const Verifier&) = delete;
  Verifier& operator=(const Verifier&) = delete;
  ~Verifier() = default;

  /// `launch` places the inputs between guards, and launches once. Throws `Error` with the first
  /// wrong value or guard. Where the reference varies, `launch` may be called again.
  void verify(const std::function<Placed()>& launch);

  [[nodiscard]] const Reference& reference() const { return reference_; }
  /// Whether a launch may change this collection.
  [[nodiscard]] bool changes(Index collection) const;
  /// What differs between runs of the reference, and so is not compared.
  [[nodiscard]] std::vector<std::string> unchecked() const;
  /// Whether every floating-point value that a record function changes becomes NaN.
  [[nodiscard]] bool all_nan() const { return stores_nan_ && !stores_number_; }

 private:
  // A check that a launch would pass by doing nothing proves nothing.
  void require_effect_on_records();
  void require_changed_collection() const;
  void note_stores(const Batch& before, const Batch& after);
  void run_reference_again(int times);
  [[nodiscard]] std::optional<std::string> find_fault(std::span<const Mapping> data);

  const Problem& problem_;
  Reference reference_;
  std::vector<Expected> expected_;
  /// What was wrong with the data of each digest, or nothing.
  std::map<std::vector<Digest>, std::optional<std::string>> verdicts_;
  int reference_runs_ = 1;
  bool stores_nan_ = false;
  bool stores_number_ = false;
};

}  // namespace layoutbench::detail
