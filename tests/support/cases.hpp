#pragma once

// Every test record in every layout, with the types erased so that one test body serves all.

#include <functional>
#include <layoutbench/bench/describe/data.hpp>
#include <layoutbench/bench/setup.hpp>

#include "tests/support/records.hpp"

namespace cases {

using namespace layoutbench;
using namespace layoutbench::detail;

struct Layout {
  const char* name;
  std::function<Mapping(Shape)> map;
};

struct Record {
  const char* name;
  RecordInfo info;
  std::vector<Layout> layouts;
};

template <class R, auto Hot, class... Layouts>
Record record(TypeList<Layouts...> /*layouts*/) {
  return {description<R>.name,
          record_info<R>(),
          {{Applied<Layouts, Fields<Hot>>::Type::name,
            Applied<Layouts, Fields<Hot>>::Type::template map<R>}...}};
}

inline std::vector<Record> all_records() {
  using namespace records;
  const AllLayouts all;
  return {record<Tagged, &Tagged::a>(all),       record<Weights, &Weights::scale>(all),
          record<Splat, &Splat::scale>(all),     record<CrossSection, &CrossSection::total>(all),
          record<Neutron, &Neutron::cell>(all),  record<MeshParticle, &MeshParticle::position>(all),
          record<Mixed, &Mixed::normal>(all),    record<Large, &Large::corners>(all),
          record<Copying, &Copying::count>(all), record<Packed, &Packed::value>(all),
          record<OneWord, &OneWord::value>(all), record<Kilobyte, &Kilobyte::bytes>(all),
          record<Huge, &Huge::id>(all)};
}

}  // namespace cases
