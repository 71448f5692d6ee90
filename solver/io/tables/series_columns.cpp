#include "solver/io/tables/series_columns.hpp"

#include <algorithm>
#include <span>
#include <string_view>

#include "core/algebra.hpp"
#include "solver/io/exact_number.hpp"

namespace throng::io {
namespace {

/// A spreadsheet would run a cell that begins like a formula, and shows it as text after an apostrophe. One that has
/// apostrophes already gets another, so that no two names become the same.
std::string text_cell(std::string text) {
  const std::size_t first = text.find_first_not_of("' ");
  if (first != std::string::npos && text.find_first_of("=+-@") == first) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"# ") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

/// What `known` have come to. One that the world no longer has stays as it was.
template <class Meter>
std::vector<Meter> readings_of(std::vector<Meter> known, std::span<const Meter> present) {
  for (std::size_t i = 0; i < known.size(); ++i) {
    const bool is_in_place = i < present.size() && present[i].name == known[i].name;
    const auto found = is_in_place ? present.begin() + static_cast<std::ptrdiff_t>(i)
                                   : std::ranges::find(present, known[i].name, &Meter::name);
    if (found != present.end()) known[i] = *found;
  }
  return known;
}

template <class... Numbers>
void append_cells(std::string& line, Numbers... numbers) {
  ((line += ',', append_number(line, numbers)), ...);
}

}  // namespace

SeriesColumns::SeriesColumns(const World& world)
    : start_(world.time()), gauges_(world.gauges().begin(), world.gauges().end()), flows_(world.flows()) {}

std::string SeriesColumns::header() const {
  std::string line = "time,bodies,kinetic_energy,potential_energy,overlap_max";
  for (const Gauge& gauge : gauges_) {
    for (const char* part : {".fx", ".fy", ".fz", ".tx", ".ty", ".tz"}) line += ',' + text_cell(gauge.name + part);
  }
  for (const Flow& flow : flows_) {
    for (const char* part : {".count", ".mass"}) line += ',' + text_cell(flow.name + part);
  }
  return line + '\n';
}

std::string SeriesColumns::row(const World& world) const {
  const Totals totals = world.totals();
  std::string line;
  append_number(line, world.time());
  append_cells(line, world.body_count(), totals.kinetic_energy, totals.potential_energy,
               world.overlap_statistics().max);
  const double seconds = world.time() - start_;
  const auto append_mean = [&](const Vec3d& gain) {
    const Vec3d mean = seconds > 0 ? gain / seconds : Vec3d{};
    append_cells(line, mean.x, mean.y, mean.z);
  };
  const std::vector<Gauge> now = readings_of(gauges_, world.gauges());
  for (std::size_t i = 0; i < now.size(); ++i) {
    append_mean(now[i].impulse - gauges_[i].impulse);
    append_mean(now[i].angular_impulse - gauges_[i].angular_impulse);
  }
  for (const Flow& flow : readings_of<Flow>(flows_, world.flows())) append_cells(line, flow.count, flow.mass);
  return line + '\n';
}

void SeriesColumns::restart(const World& world) {
  start_ = world.time();
  gauges_ = readings_of(gauges_, world.gauges());
}

}  // namespace throng::io
