// The numbers on the command line that have a syntax of their own.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "bench/app/options.hpp"

namespace layoutbench::detail {
namespace {

std::string_view trimmed(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  return first == std::string_view::npos
             ? std::string_view{}
             : text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

/// Takes a number, and the spaces after it, off the front.
template <class Number>
std::optional<Number> take_number(std::string_view& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) {
    return std::nullopt;
  }
  text = trimmed(text.substr(end - text.data()));
  return number;
}

bool take_letter(std::string_view& text, char lower_case) {
  const bool found = !text.empty() && std::tolower(text[0]) == lower_case;
  text = found ? trimmed(text.substr(1)) : text;
  return found;
}

Index parse_size(std::string_view original) {
  const auto refuse = [&](std::string_view why) {
    return UsageError(fmt::format("--n: '{}' {}", original, why));
  };
  // Anything above the limit is as wrong as the limit plus one, and cannot overflow.
  const auto capped = [](Index value) { return std::min(value, Shape::max_count + 1); };
  std::string_view text = original;
  const auto number = [&] {
    const bool digits = !text.empty() && std::isdigit(text[0]) != 0;
    if (!digits) {
      throw refuse("is not a size; write it like 1000, 64k, 5M, 2^26 or 2^31+1");
    }
    return capped(take_number<Index>(text).value_or(Shape::max_count + 1));
  };
  const auto times = [&](Index a, Index b) {
    return b != 0 && a > Shape::max_count / b ? Shape::max_count + 1 : a * b;
  };

  Index value = number();
  if (take_letter(text, '^')) {
    const Index base = std::exchange(value, 1);
    for (Index power = std::min<Index>(number(), 64); power > 0; --power) {
      value = times(value, base);
    }
  } else if (take_letter(text, 'k')) {
    value = times(value, 1000);
  } else if (take_letter(text, 'm')) {
    value = times(value, 1000000);
  } else if (take_letter(text, 'g')) {
    value = times(value, 1000000000);
  }
  value += take_letter(text, '+') ? number() : 0;

  if (value > Shape::max_count) {
    throw refuse("is more than the limit of 2^40 records");
  }
  if (!text.empty()) {
    throw refuse("is not a size; write it like 1000, 64k, 5M, 2^26 or 2^31+1");
  }
  if (original.size() > 1 && original[0] == '0') {
    throw refuse("starts with 0; commas separate sizes, so write 1000 and not 1,000");
  }
  if (value == 0) {
    throw refuse("is no records; a size is 1 or more");
  }
  return value;
}

/// 16,777,216 is a list too. Nobody writes a list that spells a power of two or is in no order.
void refuse_grouped_digits(std::string_view text, const std::vector<Index>& sizes) {
  const std::string digits = fmt::format("{}", fmt::join(sizes, ""));
  const auto has_three_digits = [](Index size) { return size >= 100 && size < 1000; };
  if (sizes.size() < 2 || sizes.size() > 5 || sizes[0] >= 1000 ||
      !std::all_of(sizes.begin() + 1, sizes.end(), has_three_digits) ||
      text != fmt::format("{}", fmt::join(sizes, ","))) {
    return;
  }
  const bool ordered =
      std::is_sorted(sizes.begin(), sizes.end()) || std::is_sorted(sizes.rbegin(), sizes.rend());
  if (!ordered || std::has_single_bit(std::stoull(digits))) {
    throw UsageError(
        fmt::format("--n: '{0}' may be one size or {1}; write {2} for one, or '{3}' for {1}", text,
                    sizes.size(), digits, fmt::format("{}", fmt::join(sizes, ", "))));
  }
}

}  // namespace

std::vector<Index> parse_sizes(std::string_view text) {
  std::vector<Index> sizes;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t comma = std::min(text.find(',', start), text.size());
    sizes.push_back(parse_size(trimmed(text.substr(start, comma - start))));
    start = comma + 1;
  }
  refuse_grouped_digits(text, sizes);
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

MinTime parse_min_time(std::string_view text) {
  constexpr double most_seconds = 3600;
  constexpr Index most_samples = 10000000;
  std::string_view rest = trimmed(text);
  const double value = take_number<double>(rest).value_or(-1);
  const bool counts = take_letter(rest, 'x');
  if (!counts) {
    take_letter(rest, 's');
  }
  if (rest.empty() && !counts && value >= 0 && value <= most_seconds) {
    return {.text = std::string(text), .seconds = value};
  }
  if (rest.empty() && counts && value >= 1 && value <= most_samples &&
      value == static_cast<double>(static_cast<Index>(value))) {
    return {.text = std::string(text), .samples = static_cast<Index>(value)};
  }
  throw UsageError(fmt::format(
      "--benchmark_min_time: '{}' is neither seconds up to {} (0.01 or 0.01s) nor samples up to {} "
      "(100x)",
      text, most_seconds, most_samples));
}

}  // namespace layoutbench::detail
