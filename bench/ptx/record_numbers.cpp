#include "bench/ptx/record_numbers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace layoutbench::detail::ptx {
namespace {

/// Each of Newton's steps doubles the bits that are right, and an odd number starts with three.
std::uint32_t inverse_of(std::uint32_t odd) {
  std::uint32_t inverse = odd;
  for (int step = 0; step < 4; ++step) {
    inverse *= 2 - odd * inverse;
  }
  return inverse;
}

/// The address may be in a register of type `f64`, which `sub.s64` does not take.
std::string exact_division(std::string_view into, std::string_view address, std::uint64_t origin,
                           Index record_bytes) {
  const int zeros = std::countr_zero(record_bytes);
  return fmt::format(
      "{{ .reg .b64 %lb_d; mov.b64 %lb_d, {1}; sub.s64 %lb_d, %lb_d, {2}; shr.u64 %lb_d, %lb_d, "
      "{3}; "
      "cvt.u32.u64 {0}, %lb_d; mul.lo.u32 {0}, {0}, {4}; }}",
      into, address, static_cast<std::int64_t>(origin), zeros, inverse_of(record_bytes >> zeros));
}

bool is_one_of(const Statement& statement, Index operands,
               std::initializer_list<std::string_view> opcodes) {
  return statement.operands.size() == operands &&
         std::ranges::all_of(statement.operands, &Operand::is_plain) &&
         std::ranges::count(opcodes, fmt::to_string(fmt::join(statement.opcode, "."))) > 0;
}

/// With unified addressing, a global address and its generic one are the same number.
bool copies_a_pointer(const Statement& write) {
  return is_one_of(write, 2,
                   {"mov.b64", "mov.u64", "mov.s64", "cvta.to.global.u64", "cvta.global.u64"}) &&
         write.operands[1].values[0].bits == 64;
}

/// For a write of `index * factor`, alone or as part of a `mad`: the records in `factor`.
std::optional<Index> records_per_index(const Statement& write, Index record_bytes) {
  constexpr std::int64_t widest_shift = 30;
  const bool shifts = is_one_of(write, 3, {"shl.b64"});
  if (!shifts &&
      !is_one_of(write, 3, {"mul.wide.s32", "mul.wide.u32", "mul.lo.s64", "mul.lo.u64"}) &&
      !is_one_of(write, 4, {"mad.wide.s32", "mad.wide.u32", "mad.lo.s64", "mad.lo.u64"})) {
    return std::nullopt;
  }
  const std::int64_t literal = small_integer_of(write.operands[2].text).value_or(0);
  if (write.operands[1].values[0].bits < 32 || literal <= 0 || (shifts && literal > widest_shift)) {
    return std::nullopt;
  }
  const Index factor = shifts ? Index{1} << literal : literal;
  return factor % record_bytes == 0 ? std::optional(factor / record_bytes) : std::nullopt;
}

/// Sets `into` to the write's index times `records`, plus `addend`.
std::string scaled_index(std::string_view into, const Statement& write, Index records,
                         std::string_view addend) {
  const Value& index = write.operands[1].values[0];
  return fmt::format("{{ .reg .b32 %lb_i; {} %lb_i, {}; {}mad.lo.s32 {}, %lb_i, {}, {}; }}",
                     index.bits == 64 ? "cvt.u32.u64" : "mov.b32", index.text,
                     guarded_by(write.guard), into, records, addend);
}

}  // namespace

Division divide(std::int64_t offset_bytes, Index record_bytes) {
  const auto size = static_cast<std::int64_t>(record_bytes);
  const std::int64_t rest = (offset_bytes % size + size) % size;
  return {(offset_bytes - rest) / size, static_cast<Index>(rest)};
}

RecordNumbers::RecordNumbers(const Kernel& kernel, std::span<const std::string> arguments,
                             Edits& edits)
    : kernel_(kernel), arguments_(arguments), edits_(edits) {
  for (Index s = 0; s < kernel.statements.size(); ++s) {
    const Statement& statement = kernel.statements[s];
    if (statement.operands.empty() || statement.operands[0].is_address()) {
      continue;
    }
    for (const Value& value : statement.operands[0].values) {
      if (value.is_outermost && value.bits == 64) {
        writes_[{statement.function, value.text}].push_back(s);
      }
    }
  }
}

std::string RecordNumbers::declare(Index function) {
  std::string name = fmt::format("%lb_number{}", declared_++);
  edits_[function].after += fmt::format(".reg .b32 {};", name);
  return name;
}

std::string RecordNumbers::load(std::string_view into, Index function, const Value& address,
                                const Target& target, Index offset_bytes) {
  if (address.is_outermost) {
    const Register key{function, address.text};
    const auto [entry, is_new] = numbers_.try_emplace({key, target.array});
    Number& number = entry->second;
    if (is_new) {
      number = {key, &target, offset_bytes, declare(function)};
      unfinished_.push_back(&number);
    }
    // A register has one number. A loop that steps through the fields would ask for one for each.
    if (number.offset_bytes == offset_bytes) {
      return fmt::format("mov.b32 {}, {};", into, number.name);
    }
  }
  return exact_division(into, address.text, target.old_base + offset_bytes, target.record_bytes());
}

std::string RecordNumbers::records_in(Index function, const Value& value, Index record_bytes) {
  const Register key{function, value.text};
  if (!value.is_outermost || !writes_.contains(key)) {
    return "";
  }
  const auto [entry, is_new] = multiples_.try_emplace({key, record_bytes});
  if (!is_new) {
    return entry->second;
  }
  std::vector<std::pair<Index, Index>> products;
  for (const Index s : writes_[key]) {
    const std::optional<Index> records = records_per_index(kernel_.statements[s], record_bytes);
    if (!records || kernel_.statements[s].opcode[0] == "mad") {
      return "";
    }
    products.emplace_back(s, *records);
  }
  entry->second = declare(function);
  for (const auto& [s, records] : products) {
    edits_[s].before += scaled_index(entry->second, kernel_.statements[s], records, "0");
  }
  return entry->second;
}

std::optional<std::uint64_t> RecordNumbers::argument_in(std::string_view name,
                                                        const Statement& write) const {
  if (write.opcode[0] != "ld" || bits_of(write.opcode.back()) != 64 || write.operands.size() != 2) {
    return std::nullopt;
  }
  const std::vector<Value>& results = write.operands[0].values;
  const std::vector<Value>& address = write.operands[1].values;
  if (address.empty() || address.size() > 2) {
    return std::nullopt;
  }
  const Index parameter =
      std::ranges::find(kernel_.parameters, address[0].text) - kernel_.parameters.begin();
  const std::int64_t offset = address.size() == 1 ? 0 : integer_of(address[1].text).value_or(-1);
  std::uint64_t value = 0;
  const Index start =
      offset + sizeof(value) * (std::ranges::find(results, name, &Value::text) - results.begin());
  if (parameter >= std::min(kernel_.parameters.size(), arguments_.size()) || offset < 0 ||
      start + sizeof(value) > arguments_[parameter].size()) {
    return std::nullopt;
  }
  std::memcpy(&value, &arguments_[parameter][start], sizeof(value));
  return value;
}

std::optional<std::uint64_t> RecordNumbers::argument_held_by(Index function,
                                                             const Value& value) const {
  const Value* held = &value;
  // Each copy must follow the write of its source, which also ends this loop.
  for (Index before = kernel_.statements.size();;) {
    const auto writes = writes_.find({function, held->text});
    if (!held->is_outermost || writes == writes_.end() || writes->second.size() != 1 ||
        writes->second[0] >= before) {
      return std::nullopt;
    }
    before = writes->second[0];
    const Statement& write = kernel_.statements[before];
    if (!copies_a_pointer(write)) {
      return argument_in(held->text, write);
    }
    held = write.operands[1].values.data();
  }
}

std::string RecordNumbers::derive(const Number& number, const Statement& write) {
  const Index function = write.function;
  const Index record_bytes = number.target->record_bytes();
  if (const std::optional<std::uint64_t> pointer = argument_in(number.address.second, write)) {
    const int zeros = std::countr_zero(record_bytes);
    const auto shifted = static_cast<std::uint32_t>((*pointer - number.origin()) >> zeros);
    return fmt::format("{}mov.b32 {}, {}U;", guarded_by(write.guard), number.name,
                       shifted * inverse_of(record_bytes >> zeros));
  }
  const auto is_pointer = [&](Index operand) {
    return write.operands[operand].values[0].bits == 64;
  };
  const auto from = [&](Index pointer, Index offset_bytes, const std::string& update) {
    return fmt::format(
        "{{ .reg .b32 %lb_p; {} {} }}",
        load("%lb_p", function, write.operands[pointer].values[0], *number.target, offset_bytes),
        update);
  };
  const auto plus = [&](const auto& records) {
    return fmt::format("{}add.s32 {}, %lb_p, {};", guarded_by(write.guard), number.name, records);
  };
  if (copies_a_pointer(write)) {
    return from(1, number.offset_bytes, plus(0));
  }
  if (const auto records = records_per_index(write, record_bytes);
      records && write.opcode[0] == "mad" && is_pointer(3)) {
    return from(3, number.offset_bytes, scaled_index(number.name, write, *records, "%lb_p"));
  }
  if (!is_one_of(write, 3, {"add.s64", "add.u64"})) {
    return "";
  }
  for (const Index pointer : {1, 2}) {
    if (!is_pointer(pointer)) {
      continue;
    }
    const Operand& addend = write.operands[3 - pointer];
    if (const std::optional<std::int64_t> bytes = small_integer_of(addend.text)) {
      const Division start =
          divide(static_cast<std::int64_t>(number.offset_bytes) - *bytes, record_bytes);
      return from(pointer, start.bytes, plus(-start.records));
    }
    if (const std::string records = records_in(function, addend.values[0], record_bytes);
        !records.empty()) {
      return from(pointer, number.offset_bytes, plus(records));
    }
  }
  // Of `x + d` and `y + d`, only `d` is divided, so that ptxas sees one number for both.
  for (const Index pointer : {1, 2}) {
    const Operand& addend = write.operands[3 - pointer];
    if (const auto known = argument_held_by(function, write.operands[pointer].values[0]);
        known && write.guard.empty() && addend.values[0].bits == 64) {
      return exact_division(number.name, addend.text, number.origin() - *known, record_bytes);
    }
  }
  return "";
}

void RecordNumbers::finish() {
  while (!unfinished_.empty()) {
    const Number& number = *unfinished_.back();
    unfinished_.pop_back();
    for (const Index s : writes_[number.address]) {
      const std::string derived = derive(number, kernel_.statements[s]);
      if (derived.empty()) {
        edits_[s].after += exact_division(number.name, number.address.second, number.origin(),
                                          number.target->record_bytes());
      } else {
        edits_[s].before += derived;
      }
    }
  }
}

}  // namespace layoutbench::detail::ptx
