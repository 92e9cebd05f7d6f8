#include <layoutbench/bench/describe/data.hpp>

#include "bench/families/families.hpp"

namespace layoutbench::detail {
namespace {

struct Word64 {
  double value;
};
LAYOUTBENCH_RECORD(Word64, value);

struct Word16 {
  std::uint16_t value;
};
LAYOUTBENCH_RECORD(Word16, value);

template <class Record>
Subject describe_words() {
  return records_alone("words", describe_record<Record>(TypeList<Aos, Pitched>{}));
}

}  // namespace

const Scenario& plain_words() {
  static const Scenario scenario = scenario_of(describe_words<Word64>());
  return scenario;
}

const Scenario& plain_halfwords() {
  static const Scenario scenario = [] {
    Subject words = describe_words<Word16>();
    words.width = [](const Setup& setup) -> Index {
      return std::stoul(setup.choice("width")) / sizeof(Word16);
    };
    return scenario_of(words);
  }();
  return scenario;
}

}  // namespace layoutbench::detail
