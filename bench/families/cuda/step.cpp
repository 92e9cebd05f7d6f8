// The family `step`: host AoS up, convert, k launches, convert back, down; whole and in its parts.

#include <fmt/core.h>

#include "bench/families/cross.hpp"
#include "bench/families/cuda/bus.hpp"
#include "bench/measure/kernel_trial.hpp"

namespace layoutbench::detail {
namespace {

class StepTrial final : public Trial {
 public:
  StepTrial(std::shared_ptr<Arena> arena, const LayoutInfo& layout, const KernelInfo& kernel,
            Index launches)
      : arena_(std::move(arena)),
        backend_(arena_->backend()),
        aos_(find_layout(arena_->problem().info(), "aos")),
        layout_(layout),
        launcher_(*arena_, layout, kernel),
        launches_(launches) {
    static_cast<void>(arena_->traffic());  // a mistake in the declared fields is named first
  }

  void upload(bool for_check) override {
    host_ = arena_->on_host(aos_, pinned_memory());
    plain_ = arena_->on_device({&aos_}, for_check);
    laid_out_ = arena_->on_device({&layout_}, for_check, DataSet{&aos_});
    if (for_check) {
      arena_->fill({host_, false});
      arena_->spoil({plain_, true});
      arena_->spoil({laid_out_, true});
      if (const Mapping* results = arena_->results(0)) {
        arena_->spoil({*results, true});
      }
      launcher_.spoil();
    }
    launcher_.bind(laid_out_);
  }

  /// The reference stands for one launch, so the check takes the same way with one.
  void check() override {
    run(1);
    require_guards(backend_, laid_out_);
    arena_->require_outputs(plain_, 0);
    if (digest_on_host(host_) != backend_.digest(plain_)) {
      throw Error("wrong result: the records did not reach the host as they were");
    }
  }

  double sample() override {
    backend_.synchronize();
    return host_seconds([&] { run(launches_); });
  }

  Facts facts() override { return {0, 0, false, host_clock_resolution_seconds, {}, {}}; }

  [[nodiscard]] std::string turn() const override {
    return arena_->takes_turns() ? layout_.name : "";
  }

 private:
  void run(Index launches) {
    const bool converts = &layout_ != &aos_;
    launcher_.upload();
    backend_.copy({host_, false}, {plain_, true}, host_.count);
    if (converts) {
      backend_.copy({plain_, true}, {laid_out_, true}, host_.count);
    }
    for (Index l = 0; l < launches; ++l) {
      launcher_.launch();
    }
    if (converts) {
      backend_.copy({laid_out_, true}, {plain_, true}, host_.count);
    }
    backend_.copy({plain_, true}, {host_, false}, host_.count);
    backend_.synchronize();
  }

  std::shared_ptr<Arena> arena_;
  Backend& backend_;
  const LayoutInfo& aos_;
  const LayoutInfo& layout_;
  Launcher launcher_;
  Index launches_;
  Mapping host_;
  Mapping plain_;
  Mapping laid_out_;
};

}  // namespace

void add_step_group(Catalogue& catalogue, const Variant& variant, Index count) {
  const WorkloadInfo& info = *variant.info;
  const LayoutInfo& aos = find_layout(info, "aos");
  const std::string tail = fmt::format("{}/n:{}", info.weight ? variant.keys() : "", count);
  Group group =
      bus_group(fmt::format("step/{}{}", info.name, tail), info.name, count * info.record.bytes);
  const SharedArena arena = share_arena(variant, count, catalogue.plan().seed);
  const auto add = [&](const std::string& keys, Reach reach, MakeTrial make,
                       std::string obstacle = "") {
    group.cells.push_back({fmt::format("step/{}/{}{}", info.name, keys, tail),
                           reach_if(!info.brief, reach), std::move(make), std::move(obstacle)});
  };

  const Site host{{&aos}, &pinned_memory()};
  add("part:up", Reach::quick, move_trial(arena, {host, {{&aos}}}));
  add("part:down", Reach::quick, move_trial(arena, {{{&aos}}, host}));
  for (const LayoutInfo& layout : info.layouts) {
    if (&layout != &aos) {
      add("layout:" + layout.name + "/part:convert", Reach::quick,
          move_trial(arena, {{{&aos}}, {{&layout}}}));
      add("layout:" + layout.name + "/part:back", Reach::quick,
          move_trial(arena, {{{&layout}}, {{&aos}}}));
    }
    for (const KernelInfo* kernel : kernels_for(layout, catalogue.device(), "tuned")) {
      const std::string keys = fmt::format("layout:{}/route:{}", layout.name, kernel->route.name);
      const Reach reach = reach_if(is_main_route(*kernel), Reach::quick, Reach::full);
      const std::string obstacle = obstacle_of(layout, *kernel);
      add(keys + "/part:launch", reach, kernel_trial(arena, {&layout}, kernel, Cache::warm),
          obstacle);
      for (const Index launches : {1, 10, 100}) {
        const auto whole = [=, &layout](Backend& backend) {
          return std::make_unique<StepTrial>(arena.get(backend), layout, *kernel, launches);
        };
        add(fmt::format("{}/part:whole/launches:{}", keys, launches), reach, whole, obstacle);
      }
    }
  }
  catalogue.add(std::move(group));
}

}  // namespace layoutbench::detail
