// The family `step`: host AoS up, convert, k launches, convert back, down; whole and in its parts.

#include "bench/backend/time_limit.hpp"
#include "bench/data/launcher.hpp"
#include "bench/families/cuda/bus.hpp"
#include "bench/measure/variant_trial.hpp"

namespace layoutbench::detail {
namespace {

class StepTrial final : public Trial {
 public:
  StepTrial(std::shared_ptr<Harness> harness, const LayoutInfo& layout, const Variant& kernel,
            Index launches)
      : harness_(std::move(harness)),
        workspace_(*harness_->workspace),
        backend_(workspace_.backend),
        aos_(workspace_.problem.subject().records[0]->layout("aos")),
        layout_(layout),
        launcher_(workspace_.problem, kernel),
        launches_(launches) {}

  /// The reference stands for one launch, so the check takes the same way with one.
  void check() override {
    harness_->verifier.verify([&] {
      launcher_.upload_poison();
      start_turn();
      workspace_.data.poison_all({plain_, true});
      for (const Mapping& each : collections_) {
        workspace_.data.poison_all({each, true});
      }
      copy_inputs_to_host();
      static_cast<void>(time(1));
      require_guards(workspace_.problem, {&laid_out(), 1});
      return Placed{workspace_.with_plain_arrays(plain_)};
    });
    if (digest_on_host(host_) != backend_.inspector().digest(plain_, 0)) {
      throw Error("wrong result: the records did not reach the host as they were");
    }
  }

  void start_turn() override {
    host_ = workspace_.data.on_host(aos_, pinned_memory());
    plain_ = workspace_.data.locate({&aos_});
    workspace_.data.mark_stale({&aos_});
    collections_ =
        workspace_.with_plain_arrays(workspace_.data.borrow({&layout_}, {DataSet{&aos_}}));
    harness_->snapshot.take(collections_);
    launcher_.bind(collections_);
  }

  double sample() override {
    // The sample before has left its outputs there, and another cell may have left anything.
    copy_inputs_to_host();
    return time(launches_);
  }

  Facts facts() override { return {.resolution_seconds = host_clock_resolution_seconds}; }

  [[nodiscard]] std::string resident() const override {
    return workspace_.data.take_turns() ? layout_.name : "";
  }

 private:
  [[nodiscard]] const Mapping& laid_out() const { return collections_[0]; }

  void copy_inputs_to_host() const {
    workspace_.problem.inputs(0).copy_to({host_, false}, 0, host_.count);
  }

  double time(Index launches) {
    const TimeLimit limit(launches);
    return backend_.time_until_done([&] { run(launches); });
  }

  void run(Index launches) {
    const bool converts = &layout_ != &aos_;
    launcher_.upload();
    backend_.copy({host_, false}, {plain_, true}, host_.count);
    if (converts) {
      backend_.copy({plain_, true}, {laid_out(), true}, host_.count);
    }
    for (Index l = 0; l < launches; ++l) {
      if (l > 0 && !harness_->snapshot.empty()) {
        backend_.timer().untimed([&] { harness_->snapshot.restore(); });
      }
      launcher_.launch();
    }
    if (converts) {
      backend_.copy({laid_out(), true}, {plain_, true}, host_.count);
    }
    backend_.copy({plain_, true}, {host_, false}, host_.count);
    backend_.synchronize();
  }

  std::shared_ptr<Harness> harness_;
  Workspace& workspace_;
  Backend& backend_;
  const LayoutInfo& aos_;
  const LayoutInfo& layout_;
  Launcher launcher_;
  Index launches_;
  Mapping host_;
  Mapping plain_;
  std::vector<Mapping> collections_;
};

}  // namespace

void add_step_group(Catalogue& catalogue, const Scenario& scenario, Index count) {
  const Subject& subject = *scenario.subject;
  const LayoutInfo& aos = layout_named(scenario, "aos");
  const Key key{"step", subject.name, subject.weight ? scenario.choices : Choices{}};
  Group group = bus_group(key.with({count_part(count)}), count * subject.record_bytes());
  const SharedWorkspace workspace = share_workspace(scenario, count, catalogue.plan().seed);
  const SharedHarness harness = share_harness(workspace);
  const auto add = [&](Key::Parts parts, Reach reach, MakeTrial make, std::string obstacle = "") {
    group.cells.push_back({cell_key(group, std::move(parts)), reach_if(!subject.brief(), reach),
                           std::move(make), std::move(obstacle)});
  };

  const Site host{{&aos}, &pinned_memory()};
  add({{"part", "up"}}, Reach::quick, move_trial(workspace, {host, {{&aos}}}));
  add({{"part", "down"}}, Reach::quick, move_trial(workspace, {{{&aos}}, host}));
  for (const LayoutInfo& layout : subject.records[0]->layouts) {
    if (&layout != &aos) {
      add({{"layout", layout.name}, {"part", "convert"}}, Reach::quick,
          move_trial(workspace, {{{&aos}}, {{&layout}}}));
      add({{"layout", layout.name}, {"part", "back"}}, Reach::quick,
          move_trial(workspace, {{{&layout}}, {{&aos}}}));
    }
    for (const Variant* kernel : kernels_in(subject, layout, catalogue.device(), "tuned")) {
      const auto parts = [&](const char* part) {
        return Key::Parts{{"layout", layout.name}, {"route", kernel->route}, {"part", part}};
      };
      const Reach reach = reach_if(kernel->on_main_route(), Reach::quick, Reach::full);
      const std::string obstacle = kernel->obstacle;
      add(parts("launch"), reach, variant_trial(harness, *kernel, {Cache::warm}), obstacle);
      for (const Index launches : {1, 10, 100}) {
        const auto whole = [=, &layout](Backend& backend) {
          return std::make_unique<StepTrial>(harness.get(backend), layout, *kernel, launches);
        };
        Key::Parts own = parts("whole");
        own.emplace_back("launches", std::to_string(launches));
        add(std::move(own), reach, whole, obstacle);
      }
    }
  }
  catalogue.add(std::move(group));
}

}  // namespace layoutbench::detail
