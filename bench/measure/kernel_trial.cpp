#include "bench/measure/kernel_trial.hpp"

#include <cmath>

namespace layoutbench::detail {
namespace {

class KernelTrial final : public Trial {
 public:
  KernelTrial(std::shared_ptr<Arena> arena, DataSet data_set, KernelCode code, Cache cache)
      : arena_(std::move(arena)), traffic_(arena_->traffic()), data_set_(data_set), cache_(cache) {
    if (std::holds_alternative<const TwinInfo*>(code)) {
      twin_ = std::get<const TwinInfo*>(code);
    } else {
      kernel_ = std::get<const KernelInfo*>(code);
    }
  }

  void start_round(Index round) override {
    arena_->rearrange(round);
    // The cells open their routes again in the round's order, so their frames change places too.
    launcher_.reset();
  }

  void upload(bool for_check) override {
    results_ = arena_->results(data_set_.copy);
    data_ = &arena_->on_device(data_set_, for_check);
    if (for_check) {
      arena_->fill({*data_, true});
      if (results_ != nullptr) {
        arena_->spoil({*results_, true});
      }
    } else if (!arena_->problem().info().updates.empty()) {
      // Cells run different numbers of launches, and a kernel's time can depend on its data.
      arena_->refresh(*data_);
    }
    if (kernel_ != nullptr) {
      launcher_.emplace(*arena_, *data_set_.layout, *kernel_);
      if (for_check) {
        launcher_->spoil();
      }
      launcher_->bind(*data_, data_set_.copy);
      launcher_->upload();
    } else {
      twin_columns_.clear();
      for (Index c = 0; c < data_->slots.size(); ++c) {
        twin_columns_.push_back(data_->address(c, 0));
      }
    }
  }

  void check() override {
    launch();
    arena_->require_outputs(*data_, data_set_.copy);
  }

  double sample() override {
    if (cache_ == Cache::warm) {
      launch();
    }
    const Index launches = batch();
    const auto launch_all = [&] {
      for (Index l = 0; l < launches; ++l) {
        launch();
      }
    };
    return arena_->backend().time(launch_all, cache_) / static_cast<double>(launches);
  }

  Facts facts() override {
    const Backend& backend = arena_->backend();
    const Problem& problem = arena_->problem();
    const Traffic traffic = traffic_.of(*data_set_.layout, *data_);
    Facts facts;
    facts.useful_bytes = traffic_.useful_bytes();
    facts.items = problem.info().pairwise ? std::pow(static_cast<double>(problem.count()), 2) : 0;
    facts.from_dram = cache_ == Cache::cold;
    facts.resolution_seconds = backend.resolution_seconds() / static_cast<double>(batch());
    facts.fields = {{"moved_bytes", static_cast<Index>(traffic.moved_bytes)},
                    {"footprint_bytes", static_cast<Index>(traffic.footprint_bytes)}};
    if (kernel_ != nullptr) {
      facts.fields.emplace_back("loop", std::string(kernel_->geometry.name));
    }
    const auto used = kernel_ != nullptr
                          ? backend.resources(kernel_->code.function, kernel_->geometry.threads)
                          : backend.resources(twin_->kernel, twin_->threads);
    if (used) {
      facts.fields.insert(facts.fields.end(), {{"registers", used->registers},
                                               {"local_bytes", used->local_bytes},
                                               {"shared_bytes", used->shared_bytes},
                                               {"occupancy", used->occupancy}});
    }
    if (const std::optional<double> weight = problem.info().weight) {
      facts.fields.emplace_back("weight", *weight);
    }
    if (problem.info().device_only) {
      facts.flags.emplace_back("gpu_reference");
    }
    return facts;
  }

  [[nodiscard]] std::string turn() const override {
    return arena_->takes_turns() ? data_set_.layout->name + std::to_string(data_set_.copy) : "";
  }

 private:
  /// Launches in a sample. It is the same for all cells of a group, so that the cost of the two
  /// events weighs the same on each.
  [[nodiscard]] Index batch() const {
    const Problem& problem = arena_->problem();
    const Index bytes =
        problem.count() * (problem.info().pairwise ? problem.count() : problem.info().record.bytes);
    const Index batch_bytes = Index{arena_->backend().info().is_cuda() ? 1024U : 4U} << 20U;
    return cache_ == Cache::cold ? 1 : std::clamp<Index>(batch_bytes / bytes, 2, 32);
  }

  void launch() {
    if (launcher_) {
      launcher_->launch();
    } else {
      const TwinData data{data_->count, twin_columns_,
                          results_ == nullptr ? nullptr : results_->regions[0].base};
      twin_->launch(data, arena_->problem().device_params(), arena_->backend().stream());
    }
  }

  std::shared_ptr<Arena> arena_;
  const TrafficModel& traffic_;
  DataSet data_set_;
  Cache cache_;
  const KernelInfo* kernel_ = nullptr;
  std::optional<Launcher> launcher_;
  const TwinInfo* twin_ = nullptr;
  std::vector<void*> twin_columns_;
  const Mapping* data_ = nullptr;
  const Mapping* results_ = nullptr;
};

}  // namespace

MakeTrial kernel_trial(const SharedArena& arena, DataSet data, KernelCode code, Cache cache) {
  return [=](Backend& backend) {
    return std::make_unique<KernelTrial>(arena.get(backend), data, code, cache);
  };
}

}  // namespace layoutbench::detail
