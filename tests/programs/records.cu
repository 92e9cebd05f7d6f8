// A benchmark program that takes the test records through every layout and path.

#include "tests/support/narrow.hpp"
#include "tests/support/records.hpp"

namespace {

using namespace layoutbench;
using namespace records;

struct AddTag {
  using Record = Tagged;
  using Reads = Fields<&Tagged::a>;
  using Updates = Fields<&Tagged::b>;

  LAYOUTBENCH_HD void operator()(Tagged& t) const { t.b += t.a; }
};

struct Requantise {
  using Record = Weights;
  using Updates = Fields<&Weights::scale, &Weights::quants>;

  LAYOUTBENCH_HD void operator()(Weights& w) const {
    for (std::uint8_t& quant : w.quants) {
      quant = static_cast<std::uint8_t>(quant * 3 + 1);
    }
  }
};

struct Fly {
  using Record = Neutron;
  using Reads = Fields<&Neutron::direction, &Neutron::path, &Neutron::event>;
  using Updates = Fields<&Neutron::position, &Neutron::collisions>;
  using Writes = Fields<&Neutron::time>;

  LAYOUTBENCH_HD void operator()(Neutron& n) const {
    n.position = {n.position.x + n.path * n.direction.x, n.position.y + n.path * n.direction.y,
                  n.position.z + n.path * n.direction.z};
    n.collisions += n.event == Event::collide ? 1 : 0;
    n.time = 2 * n.path;
  }
};

/// Indexes its own record at run time, and stores less than it stages.
struct Nudge {
  using Record = MeshParticle;
  using Reads = Fields<&MeshParticle::velocity, &MeshParticle::id>;
  using Updates = Fields<&MeshParticle::position>;

  LAYOUTBENCH_HD void operator()(MeshParticle& p) const {
    p.position[p.id % 3] += p.velocity[p.id % 3];
  }
};

struct Stir {
  using Record = Mixed;
  using Reads = Fields<&Mixed::normal, &Mixed::owner>;
  using Updates =
      Fields<&Mixed::alive, &Mixed::charge, &Mixed::colour, &Mixed::uv, &Mixed::payload>;

  LAYOUTBENCH_HD void operator()(Mixed& m) const {
    m.alive = !m.alive;
    m.charge = static_cast<std::int16_t>(-m.charge);
    m.colour.w = m.colour.x * m.normal.y + m.normal.z;
    m.payload.whole += m.owner != nullptr ? 1 : 0;
  }
};

/// Reads elements of another record's arrays at run time, and returns a struct.
struct Pick {
  using Record = Large;
  using Reads = Fields<&Large::matrix, &Large::corners, &Large::id>;

  LAYOUTBENCH_HD Point operator()(const Large& own, const auto& at) const {
    const Index other = (at.index + own.id) % at.count;
    Point corner = get<&Large::corners>(at, other, own.id % 3);
    corner.x += get<&Large::matrix>(at, other, own.id);
    return corner;
  }
};

/// Touches all 656 bytes.
struct Scale {
  using Record = Large;
  using Reads = Fields<&Large::corners, &Large::id>;
  using Updates = Fields<&Large::matrix>;

  LAYOUTBENCH_HD void operator()(Large& large) const {
    for (auto& row : large.matrix) {
      for (float& value : row) {
        value = static_cast<float>(large.corners[1].y) - value;
      }
    }
  }
};

struct Histogram {
  std::uint32_t total;
  std::uint8_t bins[65];
};
LAYOUTBENCH_RECORD(Histogram, total, bins);

/// Has so many columns that even the last records of an array go through shared memory. In
/// `per_member` those end within a word.
struct Recount {
  using Record = Histogram;
  using Updates = Fields<&Histogram::total, &Histogram::bins>;

  LAYOUTBENCH_HD void operator()(Histogram& h) const {
    for (std::uint8_t& bin : h.bins) {
      h.total += ++bin;
    }
  }
};
static_assert(detail::WideRecord<Recount>);

struct Spectrum {
  std::uint16_t channel;
  std::uint8_t counts[531];
  std::array<std::uint8_t, 3> pixels[173];
  std::uint32_t total;
};
LAYOUTBENCH_RECORD(Spectrum, channel, counts, pixels, total);

/// Both arrays move in loops, and end within a round of theirs. The record fits a warp's tile.
struct Expose {
  using Record = Spectrum;
  using Reads = Fields<&Spectrum::channel, &Spectrum::counts>;
  using Updates = Fields<&Spectrum::pixels, &Spectrum::total>;

  LAYOUTBENCH_HD void operator()(Spectrum& s) const {
    LAYOUTBENCH_DETAIL_NO_UNROLL
    for (unsigned k = 0; k < 531; ++k) {
      s.total += s.counts[k] * k;
      s.pixels[k % 173][(k + s.channel) % 3] += s.counts[k];
    }
  }
};

struct Curve {
  float scale;
  std::array<float, 516> samples;
  double slopes[515];
};
LAYOUTBENCH_RECORD(Curve, scale, samples, slopes);

/// One long array is a single column, and the other is only written.
struct Derive {
  using Record = Curve;
  using Reads = Fields<&Curve::scale, &Curve::samples>;
  using Writes = Fields<&Curve::slopes>;

  LAYOUTBENCH_HD void operator()(Curve& c) const {
    LAYOUTBENCH_DETAIL_NO_UNROLL
    for (unsigned k = 0; k < 515; ++k) {
      c.slopes[k] = c.scale * (c.samples[k + 1] - c.samples[k]);
    }
  }
};

struct Count {
  using Record = Copying;
  using Reads = Fields<&Copying::value>;
  using Updates = Fields<&Copying::count>;

  LAYOUTBENCH_HD void operator()(Copying& c, const auto& at) const {
    c.count += at.load((at.index + 1) % at.count).value > 1 ? 1 : 2;
  }
};

struct Byte {
  std::uint8_t value;
};
LAYOUTBENCH_RECORD(Byte, value);

/// Depends on every bit of the place, and is small enough for billions of records.
struct Stamp {
  using Record = Byte;
  using Updates = Fields<&Byte::value>;

  LAYOUTBENCH_HD void operator()(Byte& b, const Place& at) const {
    b.value += static_cast<std::uint8_t>(1 + at.index % 101 + at.row % 7 + at.column % 5);
  }
};

struct StampGrid : Stamp {
  static constexpr bool grid = true;
  static std::vector<Axis> axes() { return {{"width", {"3", "1042", "2147483648"}}}; }
  static Index width(const Setup& setup) { return std::stoul(setup.choice("width")); }
};

[[maybe_unused]] const bool added[] = {
    narrow::add<AddTag>("tagged"),
    narrow::add<Requantise>("weights"),
    narrow::add<Fly>("neutron"),
    narrow::add<Nudge>("mesh"),
    narrow::add<Stir>("mixed"),
    narrow::add<Pick>("large_pick"),
#ifndef __SANITIZE_ADDRESS__  // a minute of instrumented code, for loops that the others run too
    narrow::add<Scale, detail::AllLayouts, detail::TypeList<detail::Tuned>>("large"),
#endif
    narrow::add<Recount, detail::TypeList<Aos, AosAligned, Soa, PerMember>,
                detail::TypeList<detail::Tuned>>("histogram"),
    narrow::add<Expose, detail::TypeList<Aos, AosAligned, Soa, PerMember, Blocks>,
                detail::TypeList<detail::Tuned>>("spectrum"),
    narrow::add<Derive, detail::TypeList<Aos, Aosoa32, Pitched>, detail::TypeList<detail::Tuned>>(
        "curve"),
    narrow::add<Count>("copying"),
    narrow::add<Stamp>("bytes"),
    narrow::add<StampGrid>("byte_grid")};

}  // namespace
