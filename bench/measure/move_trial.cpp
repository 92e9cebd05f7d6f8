#include "bench/measure/move_trial.hpp"

#include "bench/backend/nvtx.hpp"

namespace layoutbench::detail {
namespace {

class MoveTrial final : public Trial {
 public:
  MoveTrial(std::shared_ptr<Arena> arena, Move move)
      : arena_(std::move(arena)), backend_(arena_->backend()), move_(std::move(move)) {
    mover_ = move_.make_mover ? move_.make_mover(*arena_) : [this](End from, End to) {
      backend_.copy(from, to, from.mapping.count);
    };
  }

  void upload(bool for_check) override {
    from_ = locate(move_.from, for_check, {});
    to_ = locate(move_.to, for_check, move_.from.data);
    if (for_check) {
      arena_->fill(from());
      arena_->spoil(to());
    }
  }

  void check() override {
    if (move_.make_checked_mover) {
      move_.make_checked_mover (*arena_)(from(), to());
    } else {
      mover_(from(), to());
    }
    arena_->require_inputs(to());
  }

  double sample() override {
    const auto move = [&] { mover_(from(), to()); };
    const NvtxRange range("transfer", Phase::transfer);
    if (!crosses_bus()) {
      return backend_.time(move, Cache::cold);
    }
    backend_.synchronize();
    return host_seconds([&] {
      move();
      backend_.synchronize();
    });
  }

  Facts facts() override {
    const Index plain_bytes = from_.count * from_.record.bytes;
    const Index on_bus = (move_.from.host != nullptr ? from_ : to_).bytes();
    Facts facts;
    facts.useful_bytes = static_cast<double>(crosses_bus() ? plain_bytes : 2 * plain_bytes);
    facts.from_dram = !crosses_bus();
    facts.resolution_seconds =
        crosses_bus() ? host_clock_resolution_seconds : backend_.resolution_seconds();
    facts.fields = {{"moved_bytes", crosses_bus() ? on_bus : from_.bytes() + to_.bytes()}};
    return facts;
  }

  [[nodiscard]] std::string turn() const override {
    return arena_->takes_turns()
               ? std::max(move_.from.data.layout->name, move_.to.data.layout->name)
               : "";
  }

 private:
  [[nodiscard]] bool crosses_bus() const {
    return move_.from.host != nullptr || move_.to.host != nullptr;
  }
  [[nodiscard]] End from() const { return {from_, move_.from.host == nullptr}; }
  [[nodiscard]] End to() const { return {to_, move_.to.host == nullptr}; }

  Mapping locate(const Site& site, bool for_check, std::optional<DataSet> keep) {
    return site.host != nullptr ? arena_->on_host(*site.data.layout, *site.host)
                                : arena_->on_device(site.data, for_check, keep);
  }

  std::shared_ptr<Arena> arena_;
  Backend& backend_;
  Move move_;
  Mover mover_;
  Mapping from_;
  Mapping to_;
};

}  // namespace

MakeTrial move_trial(const SharedArena& arena, const Move& move) {
  return [=](Backend& backend) { return std::make_unique<MoveTrial>(arena.get(backend), move); };
}

}  // namespace layoutbench::detail
