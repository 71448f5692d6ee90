// The file of a series: which of its old rows a run keeps, and how it grows by whole rows. All ranks
// measure, and only the first touches the file.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <fstream>
#include <optional>
#include <string>
#include <system_error>
#include <tuple>

#include <throng/io.hpp>
#include <throng/series.hpp>

#include "solver/geometry/input_file.hpp"
#include "solver/io/output_file.hpp"
#include "solver/io/tables/series_columns.hpp"
#include "solver/world/world_part.hpp"

namespace throng::io {
namespace {

/// The time, the bodies and the two energies, which tell one run from another.
using RowHead = std::array<double, 4>;

std::optional<RowHead> head_of_row(std::string_view line) {
  RowHead head{};
  for (double& number : head) {
    const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), number);
    line.remove_prefix(static_cast<std::size_t>(end - line.data()));
    if (error != std::errc{} || !line.starts_with(',')) return std::nullopt;
    line.remove_prefix(1);
  }
  return head;
}

/// A sum over the bodies may round differently after a restore.
bool is_same_state(const RowHead& a, const RowHead& b) {
  return std::ranges::equal(a, b, [](double x, double y) { return std::abs(x - y) <= 1e-9 * std::abs(x); });
}

/// The header and the rows of an existing series that lead up to a world's time.
struct EarlierRows {
  std::uintmax_t bytes = 0;
  bool reach_now = false;
};

EarlierRows find_earlier_rows(const std::filesystem::path& file, const std::string& header,
                              std::string_view present_row) {
  const auto refuse_other = [&](std::string_view what) {
    throw InputError(file.string(),
                     fmt::format("{}, so this run cannot go on in it; remove it, or choose another name", what));
  };
  if (!input::begins_with(file, header)) refuse_other("is not a series with this scene's columns");
  std::ifstream stream = input::open(file);
  stream.seekg(std::ssize(header));
  const RowHead now = head_of_row(present_row).value();
  EarlierRows earlier{.bytes = header.size()};
  // A line without its end was cut off.
  for (std::string line; std::getline(stream, line) && !stream.eof(); earlier.bytes += line.size() + 1) {
    const std::optional<RowHead> head = head_of_row(line);
    if (!head) refuse_other("has a line that is no row of a series");
    if (head->front() > now.front()) break;
    earlier.reach_now = head->front() == now.front();
    if (earlier.reach_now && !is_same_state(*head, now)) refuse_other("holds another run");
  }
  return earlier;
}

}  // namespace

class SeriesTable {
 public:
  SeriesTable(std::filesystem::path file, const World& world) : file_(std::move(file)), columns_(world) {
    const detail::Team team = detail::WorldPart(world).team();
    team.together([&] {
      if (team.leads()) check_writable(file_);
      if (world.steps_taken() == 0 || !team.any(team.leads() && holds_data(file_))) return;
      const std::string row = columns_.row(world);
      const EarlierRows earlier = team.leads() ? find_earlier_rows(file_, columns_.header(), row) : EarlierRows{};
      whole_bytes_ = earlier.bytes;
      has_row_at_start_ = team.any(earlier.reach_now);
    });
  }

  void write(const World& world) {
    if (world.time() < columns_.start()) throw InputError(file_.string(), "time must not go back from row to row");
    const bool is_new = !has_row_at_start_ || world.time() != columns_.start();
    const detail::Team team = detail::WorldPart(world).team();
    team.together([&] {
      const std::string row = is_new ? columns_.row(world) : "";
      if (!team.leads()) return;
      if (!end_) open();
      if (is_new) append(row);
    });
    if (!is_new) return;
    columns_.restart(world);
    has_row_at_start_ = true;
  }

 private:
  /// Leaves the file with its header and the rows that are kept.
  void open() {
    if (whole_bytes_ == 0 && !is_stream(file_)) {
      OutputFile fresh(file_);
      fresh.write(columns_.header());
      fresh.commit(Outlasts::kill);
      whole_bytes_ = columns_.header().size();
    }
    if (const std::error_code failed = drop_the_rest()) throw write_failure(file_, failed.value());
    end_.emplace(file_, Writes::at_end);
    if (whole_bytes_ == 0) append(columns_.header());
  }

  void append(const std::string& line) {
    try {
      end_->write(line);
      end_->flush();
    } catch (...) {
      end_.reset();
      std::ignore = drop_the_rest();
      throw;
    }
    whole_bytes_ += line.size();
  }

  [[nodiscard]] std::error_code drop_the_rest() const {
    std::error_code failed;
    if (!is_stream(file_)) std::filesystem::resize_file(file_, whole_bytes_, failed);
    return failed;
  }

  std::filesystem::path file_;
  SeriesColumns columns_;
  std::uintmax_t whole_bytes_ = 0;  ///< Of the lines that belong to this series.
  bool has_row_at_start_ = false;   ///< Whether the last of them is of `columns_.start()`.
  std::optional<OutputFile> end_;   ///< It stays open, or a pipe's reader would see the data end.
};

SeriesWriter::SeriesWriter(const std::filesystem::path& file, const World& world)
    : table_(std::make_unique<SeriesTable>(file, world)) {}
SeriesWriter::SeriesWriter(SeriesWriter&& other) noexcept = default;
SeriesWriter& SeriesWriter::operator=(SeriesWriter&& other) noexcept = default;
SeriesWriter::~SeriesWriter() = default;

void SeriesWriter::write(const World& world) { table_->write(world); }

}  // namespace throng::io
