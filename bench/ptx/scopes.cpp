#include "bench/ptx/scopes.hpp"

#include <algorithm>
#include <set>

namespace layoutbench::detail::ptx {
namespace {

constexpr Index most_depth = 1000;

bool declares_registers(std::string_view token) {
  return token == ".reg" || token.starts_with(".reg.");
}

bool is_known_directive(std::string_view token) {
  static const std::set<std::string_view> known = {"param",         "local",       "shared",
                                                   "const",         "global",      "pragma",
                                                   "branchtargets", "calltargets", "callprototype"};
  const std::vector<std::string_view> words = split_at_dots(token);
  return !words.empty() && known.contains(words[0]);
}

}  // namespace

Scopes::Scopes(Tokens head) {
  for (auto at = head.begin(); at != head.end(); ++at) {
    if (declares_registers(*at)) {
      const auto ends = [](std::string_view token) { return token == "," || token == ")"; };
      declare({at, std::find_if(at, head.end(), ends)});
    }
  }
}

void Scopes::follow(Tokens statement) {
  if (statement[0] == "{" && blocks_.size() < most_depth) {
    blocks_.emplace_back();
  } else if (statement[0] == "}" && blocks_.size() > 1) {
    blocks_.pop_back();
  } else if (declares_registers(statement[0])) {
    declare(statement.first(statement.size() - 1));
  } else if (statement.back() != ":" && !is_known_directive(statement[0])) {
    refuse_unknown(text_of(statement));
  }
}

void Scopes::declare(Tokens declaration) {
  std::vector<std::string_view> words;
  Index next = 0;
  for (; next < declaration.size() && declaration[next][0] == '.'; ++next) {
    std::ranges::copy(split_at_dots(declaration[next]), std::back_inserter(words));
  }
  // With more words than `reg` and a type, it is a vector.
  const Index bits = words.size() == 2 ? bits_of(words[1]) : 0;
  for (const Tokens name : split_at_commas(declaration.subspan(next))) {
    if (name.size() == 1) {
      blocks_.back().bits[name[0]] = bits;
    } else if (name.size() == 4 && name[1] == "<" &&
               !integer_of(name[0].substr(name[0].size() - 1))) {
      blocks_.back().numbered[name[0]] = {integer_of(name[2]).value_or(0), bits};
    } else {
      refuse_unknown(text_of(declaration));
    }
  }
}

Value Scopes::find(std::string_view word) const {
  const Index letters = word.find_last_not_of("0123456789") + 1;
  const std::optional<std::int64_t> number = integer_of(word.substr(letters));
  for (Index depth = blocks_.size(); depth-- > 0;) {
    const Block& block = blocks_[depth];
    if (const auto named = block.bits.find(word); named != block.bits.end()) {
      return {word, named->second, depth == 1};
    }
    const auto series = block.numbered.find(word.substr(0, letters));
    // ptxas reads `%rd08` as `%rd8`, which would give one register two names.
    if (series != block.numbered.end() && word.size() > letters + 1 && word[letters] == '0') {
      refuse_unknown(word);
    }
    if (series != block.numbered.end() && number && *number < series->second.first) {
      return {word, series->second.second, depth == 1};
    }
  }
  return {word};
}

}  // namespace layoutbench::detail::ptx
