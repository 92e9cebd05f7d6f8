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
WorkloadInfo describe_words() {
  return describe_data<Record>(
      "words", [](auto, LayoutInfo&) {}, TypeList<Aos, Pitched>{});
}

}  // namespace

const Variant& plain_words() {
  static const WorkloadInfo info = describe_words<Word64>();
  static const Variant variant{&info};
  return variant;
}

const Variant& plain_halfwords() {
  static const WorkloadInfo info = [] {
    WorkloadInfo words = describe_words<Word16>();
    words.width = [](const Setup& setup) -> Index {
      return std::stoul(setup.choice("width")) / sizeof(Word16);
    };
    return words;
  }();
  static const Variant variant{&info};
  return variant;
}

}  // namespace layoutbench::detail
