#include "bench/app/step_names.hpp"

#include <algorithm>
#include <cctype>
#include <span>

namespace layoutbench::detail {
namespace {

using Tokens = std::span<const std::string_view>;

bool is_word_character(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// Words and single signs, without the comments.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    std::size_t length = std::ranges::find_if_not(text, is_word_character) - text.begin();
    if (text.starts_with("//") || text.starts_with("/*")) {
      const std::string_view end = text[1] == '/' ? "\n" : "*/";
      length = std::min(text.find(end, 2), text.size()) + end.size();
    } else if (std::isspace(static_cast<unsigned char>(text[0])) == 0) {
      tokens.push_back(text.substr(0, std::max<std::size_t>(length, 1)));
    }
    text.remove_prefix(std::clamp<std::size_t>(length, 1, text.size()));
  }
  return tokens;
}

/// What stands between the braces of a struct; nothing if the file does not define it.
Tokens members_of(Tokens tokens, std::string_view name) {
  for (std::size_t t = 0; t + 2 < tokens.size(); ++t) {
    if ((tokens[t] == "struct" || tokens[t] == "class") && tokens[t + 1] == name &&
        tokens[t + 2] != ";") {
      const auto open = std::find(tokens.begin() + t, tokens.end(), "{");
      int depth = 0;
      return {open, std::find_if(open, tokens.end(), [&](std::string_view token) {
                return (depth += (token == "{") - (token == "}")) == 0;
              })};
    }
  }
  return {};
}

/// `tokens` start after a function's opening parenthesis.
std::vector<std::string> parameter_names(Tokens tokens) {
  std::vector<std::string> names;
  int depth = 0;
  for (std::size_t t = 0, first = 0; t < tokens.size() && depth >= 0; ++t) {
    depth += (tokens[t] == "(" || tokens[t] == "<") - (tokens[t] == ")" || tokens[t] == ">");
    if (depth < 0 || (depth == 0 && tokens[t] == ",")) {
      const bool named = t > first + 1 && is_word_character(tokens[t - 1][0]) &&
                         tokens[t - 2] != ":" && tokens[t - 2] != "const";
      names.emplace_back(named ? tokens[t - 1] : "");
      first = t + 1;
    }
  }
  return names;
}

std::vector<std::vector<std::string>> steps_among(Tokens tokens, std::size_t count) {
  std::vector<std::vector<std::string>> steps;
  for (std::size_t t = 0; t + 2 < tokens.size(); ++t) {
    if (tokens[t] == "void" && tokens[t + 1] == "step" && tokens[t + 2] == "(") {
      if (auto names = parameter_names(tokens.subspan(t + 3)); names.size() == count + 1) {
        names.pop_back();
        steps.push_back(std::move(names));
      }
    }
  }
  return steps;
}

}  // namespace

std::vector<std::string> step_names(std::string_view source, std::string_view type,
                                    std::size_t count) {
  const std::vector<std::string_view> tokens = tokens_of(source);
  const std::string_view scoped = type.substr(0, type.find('<'));
  auto steps = steps_among(members_of(tokens, scoped.substr(scoped.rfind(':') + 1)), count);
  // It may be inherited.
  steps = steps.empty() ? steps_among(tokens, count) : steps;
  const bool agree = std::ranges::adjacent_find(steps, std::not_equal_to{}) == steps.end();
  return !steps.empty() && agree ? steps[0] : std::vector<std::string>(count);
}

}  // namespace layoutbench::detail
