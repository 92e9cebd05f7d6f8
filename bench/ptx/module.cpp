#include "bench/ptx/module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bench/model/errors.hpp"

namespace layoutbench::detail::ptx {
namespace {

using Sort = Declaration::Sort;

/// From the opening brace at the front to the one that closes it.
Tokens braced(Tokens tokens) {
  int depth = 0;
  for (Index t = 0; t < tokens.size(); ++t) {
    depth += tokens[t] == "{" ? 1 : 0;
    depth -= tokens[t] == "}" ? 1 : 0;
    if (depth == 0) {
      return tokens.first(t + 1);
    }
  }
  throw Unsupported("its PTX is cut off");
}

/// The first word that is no directive and no number, and is not among a function's results.
std::string_view name_in(Tokens head) {
  int depth = 0;
  for (const std::string_view token : head) {
    depth += token == "(" ? 1 : 0;
    depth -= token == ")" ? 1 : 0;
    if (depth == 0 && is_word(token) && token[0] != '.' && !integer_of(token)) {
      return token;
    }
  }
  refuse_unknown(text_of(head));
}

Declaration first_declaration(Tokens tokens) {
  const std::string_view first = tokens[0];
  if (first == ".version" || first == ".target" || first == ".address_size" || first == ".file") {
    return {Sort::directive, "", first_line(tokens)};
  }
  if (first[0] != '.') {
    refuse_unknown(text_of(tokens));
  }
  Sort sort = first == ".section" || first == ".pragma" ? Sort::directive : Sort::variable;
  for (Index t = 0; t < tokens.size(); ++t) {
    if (tokens[t] == ".entry" || tokens[t] == ".func") {
      sort = tokens[t] == ".entry" ? Sort::kernel : Sort::function;
    }
    // A kernel may have a pragma, which ends in a string and a semicolon, before its body.
    const bool ends = tokens[t] == ";" && !(sort == Sort::kernel && tokens[t - 1][0] == '"');
    if (ends || (tokens[t] == "{" && sort != Sort::variable)) {
      const Tokens head = tokens.first(ends ? t + 1 : t);
      return {sort, sort == Sort::directive ? "" : name_in(head), head,
              ends ? Tokens() : braced(tokens.subspan(t))};
    }
  }
  throw Unsupported("its PTX is cut off");
}

}  // namespace

Module::Module(std::string text) : text_(std::move(text)), tokens_(tokens_of(text_)) {
  bool has_wide_addresses = false;
  for (Tokens rest = tokens_; !rest.empty();) {
    const Declaration found = first_declaration(rest);
    rest = rest.subspan(found.head.size() + found.body.size());
    has_wide_addresses |= found.head[0] == ".address_size" && found.head.back() == "64";
    if (found.head[0] == ".target" && std::ranges::count(found.head, "debug") > 0) {
      throw Unsupported("it was built with -G, which turns the optimiser off; build it without");
    }
    if (found.head[0] != ".file" && found.head[0] != ".section") {
      by_name_[found.name].push_back(declarations_.size());
      declarations_.push_back(found);
    }
  }
  if (!has_wide_addresses) {
    throw Unsupported("its PTX does not say '.address_size 64'");
  }
}

std::vector<std::string_view> Module::kernels() const {
  std::vector<std::string_view> names;
  for (const Declaration& each : declarations_) {
    if (each.sort == Sort::kernel && !each.body.empty()) {
      names.push_back(each.name);
    }
  }
  return names;
}

std::vector<Declaration> Module::needed_by(std::string_view kernel) const {
  std::set<Index> needed;
  std::vector<std::string_view> names = {"", kernel};
  bool is_defined = false;
  while (!names.empty()) {
    const auto found = by_name_.find(names.back());
    names.pop_back();
    if (found == by_name_.end()) {
      continue;
    }
    for (const Index position : found->second) {
      if (needed.insert(position).second) {
        const Declaration& each = declarations_[position];
        is_defined |= each.sort == Sort::kernel && each.name == kernel && !each.body.empty();
        names.insert(names.end(), each.head.begin(), each.head.end());
        names.insert(names.end(), each.body.begin(), each.body.end());
      }
    }
  }
  if (!is_defined) {
    throw Unsupported(fmt::format("the PTX has no kernel '{}'", kernel));
  }
  std::vector<Declaration> declarations;
  declarations.reserve(needed.size());
  for (const Index position : needed) {
    declarations.push_back(declarations_[position]);
  }
  return declarations;
}

}  // namespace layoutbench::detail::ptx
