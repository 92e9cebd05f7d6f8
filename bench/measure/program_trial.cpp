#include "bench/measure/program_trial.hpp"

#include "bench/model/bodies.hpp"

namespace layoutbench::detail {
namespace {

/// Puts the backend's marks around each launch of one body.
class BodyMarker final : public BodyList {
 public:
  BodyMarker(Backend& backend, Index body) : backend_(backend), body_(body) {}

  void before(const std::type_info& body) override {
    BodyList::before(body);
    after();
  }

  void after() override {
    if (current == body_) {
      backend_.mark();
    }
  }

 private:
  Backend& backend_;
  Index body_;
};

class ProgramTrial final : public Trial {
 public:
  ProgramTrial(std::shared_ptr<ProgramRig> rig, const StepCode& code, Cache cache,
               std::optional<Index> body)
      : rig_(std::move(rig)), backend_(rig_->backend), code_(code), cache_(cache), body_(body) {}

  void check() override {
    if (!body_) {
      rig_->verify(code_);
    }
  }

  void start_turn() override {
    placed_ = rig_->place(code_.layouts);
    changed_ = false;
  }

  double sample() override {
    const auto prepare = [&] {
      if (cache_ == Cache::warm) {
        restore();
        step(nullptr);
      }
      restore();
    };
    if (!body_) {
      return backend_.time([&] { step(nullptr); }, cache_, prepare);
    }
    BodyMarker marker(backend_, *body_);
    return backend_.time_marked([&] { step(&marker); }, cache_, prepare);
  }

  /// A launch that fails only now must not leave a time.
  void end_turn() override { backend_.synchronize(); }

  Facts facts() override {
    Facts facts{.resolution_seconds = backend_.resolution_seconds(1),
                .fields = {{"layouts", rig_->data.info().layout_names(code_.layouts)},
                           {"footprint_bytes", total_bytes(rig_->data.map(code_.layouts))}}};
    if (const std::vector<std::string> parts = rig_->verifier.unchecked(); !parts.empty()) {
      facts.fields.emplace_back("unchecked", parts);
    }
    return facts;
  }

 private:
  void step(LaunchWatcher* watcher) {
    changed_ = true;
    rig_->data.step(code_, placed_, watcher);
  }

  void restore() {
    for (Index c = 0; changed_ && c < placed_.mappings().size(); ++c) {
      if (rig_->verifier.changes(c)) {
        rig_->data.restore(placed_, c);
      }
    }
    changed_ = false;
  }

  std::shared_ptr<ProgramRig> rig_;
  Backend& backend_;
  const StepCode& code_;
  Cache cache_;
  std::optional<Index> body_;
  Placed placed_;
  /// Whether a step has run since the data last held the inputs.
  bool changed_ = false;
};

}  // namespace

ProgramRig::ProgramRig(Backend& on, const Variant& variant, Index count, Index seed)
    : backend(on),
      data(on, variant, count, seed),
      verifier(on, data, variant.info->tolerance),
      random_(seed, count),
      most_offset_bytes_(total_bytes(data.map({})) / 16 + 4096) {}

Placed ProgramRig::place(const Assignment& layouts) {
  Index bytes = most_offset_bytes_;
  for (const Mapping& mapping : data.map(layouts)) {
    bytes += Slab::room_for(mapping);
  }
  slab_bytes_ = std::max(slab_bytes_, bytes);
  if (!slab_ || slab_->size() < slab_bytes_) {
    slab_.reset();
    slab_ = std::make_unique<Slab>(backend, slab_bytes_);
  }
  slab_->clear();
  slab_->skip(offset_bytes_);
  return data.place(layouts, *slab_);
}

void ProgramRig::verify(const StepCode& code) {
  // The check makes copies of its own, and the GPU may have no room for those beside the slab.
  slab_.reset();
  verifier.verify(code);
}

MakeTrial program_trial(const SharedProgram& rig, const StepCode& code, Cache cache) {
  return [=, &code](Backend& backend) {
    return std::make_unique<ProgramTrial>(rig.get(backend), code, cache, std::nullopt);
  };
}

MakeTrial body_trial(const SharedProgram& rig, const StepCode& code, Index body) {
  return [=, &code](Backend& backend) {
    return std::make_unique<ProgramTrial>(rig.get(backend), code, Cache::cold, body);
  };
}

}  // namespace layoutbench::detail
