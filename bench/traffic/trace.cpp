#include "bench/traffic/trace.hpp"

#include <fstream>
#include <layoutbench/layouts/error.hpp>

namespace layoutbench::detail {
namespace {

constexpr std::string_view signature = "layoutbench trace 2\n";

/// The fields of a trace in the order of the file, for writing and for reading.
template <class File, class AnyTrace>
void each_field(File& file, AnyTrace& trace) {
  file.plain(trace.machine);
  file.length(trace.collections);
  for (auto& collection : trace.collections) {
    file.plain(collection.count);
    file.array(collection.column_bytes);
  }
  file.length(trace.launches);
  for (auto& launch : trace.launches) {
    file.array(launch.kernel);
    file.plain(launch.repeats);
    file.plain(launch.warps);
    file.array(launch.totals);
    file.array(launch.requests);
    file.array(launch.touches);
  }
}

struct TraceWriter {
  std::ofstream stream;

  void bytes(const void* start, Index count) {
    stream.write(static_cast<const char*>(start), static_cast<std::streamsize>(count));
  }
  void plain(const auto& value) { bytes(&value, sizeof(value)); }
  void length(const auto& values) { plain(Index{values.size()}); }
  void array(const auto& values) {
    length(values);
    bytes(values.data(), values.size() * sizeof(values[0]));
  }
};

struct TraceReader {
  std::ifstream stream;
  Index file_bytes;

  void bytes(void* start, Index count) {
    stream.read(static_cast<char*>(start), static_cast<std::streamsize>(count));
  }
  void plain(auto& value) { bytes(&value, sizeof(value)); }
  void length(auto& values) {
    Index count = 0;
    plain(count);
    if (count > file_bytes) {
      stream.setstate(std::ios::failbit);
    }
    values.resize(stream ? count : 0);
  }
  void array(auto& values) {
    length(values);
    bytes(values.data(), values.size() * sizeof(values[0]));
  }
};

}  // namespace

void save_trace(const Trace& trace, const std::filesystem::path& path) {
  TraceWriter file{std::ofstream(path, std::ios::binary)};
  file.bytes(signature.data(), signature.size());
  each_field(file, trace);
  if (!file.stream.flush()) {
    throw Error("cannot write '" + path.string() + "'");
  }
}

Trace load_trace(const std::filesystem::path& path) {
  std::error_code missing;
  TraceReader file{std::ifstream(path, std::ios::binary),
                   std::filesystem::file_size(path, missing)};
  std::string start(signature.size(), ' ');
  file.bytes(start.data(), start.size());
  Trace trace;
  if (start == signature) {
    each_field(file, trace);
  }
  if (start != signature || !file.stream) {
    throw Error("'" + path.string() + "' is missing or is not a whole trace; start a new run");
  }
  return trace;
}

}  // namespace layoutbench::detail
