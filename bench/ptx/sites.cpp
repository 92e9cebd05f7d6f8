#include "bench/ptx/sites.hpp"

#include <algorithm>

namespace layoutbench::detail::ptx {
namespace {

using Action = Site::Action;

bool has_any(const Statement& statement, std::initializer_list<std::string_view> modifiers) {
  return std::ranges::any_of(modifiers, [&](auto modifier) { return statement.has(modifier); });
}

/// One with no state space is generic, and may reach any.
bool may_reach_global(const Statement& statement) {
  return statement.has("global") ||
         !has_any(statement, {"shared", "shared::cta", "shared::cluster", "local", "const", "param",
                              "param::entry", "param::func"});
}

Action action_of(const Statement& statement) {
  static const std::map<std::string_view, Action> actions = {
      {"ld", Action::load},       {"ldu", Action::load},   {"st", Action::store},
      {"atom", Action::atomic},   {"red", Action::atomic}, {"prefetch", Action::hint},
      {"prefetchu", Action::hint}};
  const auto found = actions.find(statement.opcode[0]);
  return found == actions.end() || has_any(statement, {"async", "bulk"}) ? Action::block
                                                                         : found->second;
}

Kind kind_of_type(std::string_view type) {
  static const std::map<std::string_view, Kind> floats = {{"f16", Kind::float16},
                                                          {"bf16", Kind::bfloat16},
                                                          {"f32", Kind::float32},
                                                          {"f64", Kind::float64}};
  const auto found = floats.find(type);
  return found == floats.end() ? Kind::opaque : found->second;
}

/// Whether each element is a register of 16 to 64 bits, a literal of its bits, or a dropped result.
bool data_can_be_parted(const Statement& statement, const Site& site) {
  const Operand& data = statement.operands[site.data_operand()];
  const auto is_simple = [&](const Value& value) {
    if (value.bits != 0) {
      return value.bits >= 16 && value.bits <= 64;
    }
    if (site.action == Action::load) {
      return value.text == "_";
    }
    return site.kind == Kind::opaque
               ? integer_of(value.text).has_value()
               : value.text.starts_with(site.element_bytes == 4 ? "0f" : "0d");
  };
  std::string written(data.text);
  std::erase_if(written, [](char c) {
    return std::string_view("{}, \t\r\n").find(c) != std::string_view::npos;
  });
  std::string read;
  for (const Value& value : data.values) {
    read += value.text;
  }
  // Only an access of 32 bytes may say how L2 evicts it.
  return written == read && data.values.size() == site.elements &&
         std::ranges::all_of(data.values, is_simple) &&
         !has_any(statement, {"L2::evict_first", "L2::evict_normal", "L2::evict_last"});
}

/// Inline PTX may write the modifiers in any order.
void read_type(const Statement& statement, Site& site) {
  Index types = 0;
  for (const std::string_view word : statement.opcode) {
    if (word == "v2" || word == "v4" || word == "v8") {
      site.elements = word[1] - '0';
    } else if (bits_of(word) >= 8) {
      site.element_bytes = bits_of(word) / 8;
      site.kind = kind_of_type(word);
      site.type = word;
      ++types;
    } else {
      site.opcode_stem.append(word).append(".");
    }
  }
  const bool address_is_first = statement.opcode[0] == "st" || statement.opcode[0] == "red";
  if (types != 1 || statement.operands.size() < 2 || site.operand != (address_is_first ? 0 : 1)) {
    refuse_unknown(statement.text);
  }
  // ptxas makes the same strong access of `cg`, `cv` and `wt` as of `volatile`, and code relies on
  // it.
  site.is_indivisible =
      site.action == Action::atomic || !data_can_be_parted(statement, site) ||
      has_any(statement, {"volatile", "relaxed", "acquire", "release", "mmio", "cg", "cv", "wt"});
}

/// Nothing for a variable's name or a 32-bit register: neither is an address in an allocation.
std::optional<Site> read_address(const Statement& statement, Index position, Index operand) {
  const Operand& address = statement.operands[operand];
  const Tokens tokens = address.tokens;
  const std::vector<Value>& values = address.values;
  const Index sign = values.size() == 2 && values[1].text[0] == '-' ? 1 : 0;
  const bool has_offset = values.size() == 2 && tokens.size() == 5 + sign && tokens[2] == "+";
  const std::optional<std::int64_t> offset = has_offset ? small_integer_of(values[1].text) : 0;
  const bool is_known = has_offset || (values.size() == 1 && tokens.size() == 3);
  if (!is_known || !offset || integer_of(values[0].text) ||
      values[0].text.find('.') != std::string_view::npos) {
    refuse_unknown(statement.text);
  }
  if (values[0].bits == 0 && values[0].text[0] == '%') {
    refuse_unknown(statement.text);
  }
  if (values[0].bits != 64) {
    return std::nullopt;
  }
  return Site{position, operand, values[0], *offset, action_of(statement)};
}

}  // namespace

std::vector<Site> sites_of(const Kernel& kernel) {
  std::vector<Site> sites;
  for (Index s = 0; s < kernel.statements.size(); ++s) {
    const Statement& statement = kernel.statements[s];
    for (Index o = 0; o < statement.operands.size(); ++o) {
      if (!statement.operands[o].is_address() || !may_reach_global(statement)) {
        continue;
      }
      if (std::optional<Site> site = read_address(statement, s, o)) {
        if (site->is_to_fields()) {
          read_type(statement, *site);
        }
        sites.push_back(*site);
      }
    }
  }
  return sites;
}

}  // namespace layoutbench::detail::ptx
