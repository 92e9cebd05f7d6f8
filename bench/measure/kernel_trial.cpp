#include "bench/measure/kernel_trial.hpp"

#include <cmath>

#include "bench/backend/time_limit.hpp"

namespace layoutbench::detail {
namespace {

class KernelTrial final : public Trial {
 public:
  KernelTrial(std::shared_ptr<KernelRig> rig, DataSet data_set, KernelCode code, Cache cache)
      : rig_(std::move(rig)), arena_(*rig_->arena), data_set_(data_set), cache_(cache) {
    if (std::holds_alternative<const TwinInfo*>(code)) {
      twin_ = std::get<const TwinInfo*>(code);
    } else {
      kernel_ = std::get<const KernelInfo*>(code);
    }
  }

  void check() override {
    arena_.spoil_results(data_set_.instance);
    bind(arena_.refill(data_set_));
    if (launcher_) {
      launcher_->spoil();
    }
    send_frame();
    {
      const TimeLimit limit;
      launch();
      arena_.backend.synchronize();
    }
    rig_->verifier.verify(*data_, results_);
    end_turn();
  }

  /// The cells open their routes again in the round's order, so parameter structs in device memory
  /// also move between rounds.
  void start_round() override { launcher_.reset(); }

  void start_turn() override {
    bind(arena_.data.borrow(data_set_));
    send_frame();
  }

  double sample() override {
    const auto prepare = [&] {
      if (cache_ == Cache::warm) {
        restore();
        launch();
      }
      restore();
    };
    const Index launches = batch();
    const auto launch_all = [&] {
      for (Index l = 0; l < launches; ++l) {
        if (changed_) {
          arena_.backend.untimed([&] { restore(); });
        }
        launch();
      }
    };
    const TimeLimit limit(launches + 1);
    return arena_.backend.time(launch_all, cache_, prepare) / static_cast<double>(launches);
  }

  void end_turn() override {
    restore();
    arena_.data.give_back(data_set_);
  }

  Facts facts() override {
    const Problem& problem = arena_.problem;
    const Traffic traffic = rig_->traffic.of(*data_set_.layout, *data_);
    Facts facts{
        .useful_bytes = rig_->traffic.useful_bytes(),
        .items = problem.info().pairwise ? std::pow(static_cast<double>(problem.count()), 2) : 0,
        .from_dram = cache_ == Cache::cold,
        .resolution_seconds = arena_.backend.resolution_seconds(batch()),
        .fields = {{"moved_bytes", static_cast<Index>(traffic.moved_bytes)},
                   {"footprint_bytes", static_cast<Index>(traffic.footprint_bytes)}}};
    if (kernel_ != nullptr) {
      facts.fields.emplace_back("loop", std::string(kernel_->geometry.name));
    }
    const auto used = kernel_ != nullptr ? arena_.backend.resources(kernel_->code.function,
                                                                    kernel_->geometry.threads)
                                         : arena_.backend.resources(twin_->kernel, twin_->threads);
    if (used) {
      facts.fields.insert(facts.fields.end(), {{"registers", used->registers},
                                               {"local_bytes", used->local_bytes},
                                               {"shared_bytes", used->shared_bytes},
                                               {"occupancy", used->occupancy}});
    }
    if (const std::optional<double> weight = problem.info().weight) {
      facts.fields.emplace_back("weight", *weight);
    }
    if (rig_->verifier.all_nan()) {
      facts.fields.emplace_back("all_nan", true);
    }
    if (kernel_ != nullptr && problem.info().stacks_an_array(used ? used->local_bytes : 0)) {
      facts.fields.emplace_back("copies_arrays", true);
    }
    return facts;
  }

  [[nodiscard]] std::string resident() const override {
    return arena_.data.take_turns() ? data_set_.layout->name + std::to_string(data_set_.instance)
                                    : "";
  }

 private:
  /// Launches in a sample. It is the same for all cells of a group, so that the cost of the events
  /// weighs the same on each.
  [[nodiscard]] Index batch() const {
    const Problem& problem = arena_.problem;
    const Index bytes =
        problem.info().pairwise ? problem.count() * problem.count() : problem.records().bytes();
    const Index fitting = arena_.backend.info().kind.batch_bytes / bytes;
    return cache_ == Cache::cold ? 1 : std::clamp<Index>(fitting, 2, 32);
  }

  /// Takes data that holds the inputs.
  void bind(const Mapping& data) {
    data_ = &data;
    results_ = arena_.data.results(data_set_.instance);
    rig_->snapshot.take(data);
    if (kernel_ != nullptr) {
      launcher_.emplace(arena_, *data_set_.layout, *kernel_);
      return;
    }
    twin_columns_.clear();
    for (Index c = 0; c < data.slots.size(); ++c) {
      twin_columns_.push_back(data.address(c, 0));
    }
  }

  void send_frame() {
    if (launcher_) {
      launcher_->bind(*data_, data_set_.instance);
      launcher_->upload();
    }
  }

  void launch() {
    changed_ = !rig_->snapshot.empty();
    if (launcher_) {
      launcher_->launch();
    } else {
      const TwinData data{data_->count, twin_columns_,
                          results_ == nullptr ? nullptr : results_->regions[0].base};
      twin_->launch(data, arena_.problem.params(), arena_.backend.stream());
    }
  }

  void restore() {
    if (std::exchange(changed_, false)) {
      rig_->snapshot.restore();
    }
  }

  std::shared_ptr<KernelRig> rig_;
  Arena& arena_;
  DataSet data_set_;
  Cache cache_;
  const KernelInfo* kernel_ = nullptr;
  std::optional<Launcher> launcher_;
  const TwinInfo* twin_ = nullptr;
  std::vector<void*> twin_columns_;
  const Mapping* data_ = nullptr;
  const Mapping* results_ = nullptr;
  /// Whether a launch has updated the data since it last held the inputs.
  bool changed_ = false;
};

}  // namespace

MakeTrial kernel_trial(const SharedRig& rig, DataSet data, KernelCode code, Cache cache) {
  return [=](Backend& backend) {
    return std::make_unique<KernelTrial>(rig.get(backend), data, code, cache);
  };
}

}  // namespace layoutbench::detail
