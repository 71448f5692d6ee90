// A recording as one text file in the form of LAMMPS's `dump custom`. Only the first rank touches it.
#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <throng/io.hpp>

#include "solver/geometry/input_file.hpp"
#include "solver/io/exact_number.hpp"
#include "solver/io/merged_lines.hpp"
#include "solver/io/output_file.hpp"
#include "solver/io/recording/series.hpp"

namespace throng::io::recording {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view time_item = "ITEM: TIME";
constexpr std::string_view step_item = "ITEM: TIMESTEP";
constexpr std::string_view count_item = "ITEM: NUMBER OF ATOMS";

// OVITO knows all these names but the last. It reads the three `shape` columns as diameters.
constexpr std::string_view atoms_item =
    "ITEM: ATOMS id type x y z radius shapex shapey shapez quatw quati quatj quatk vx vy vz omegax omegay omegaz "
    "material";
// OVITO takes these names for its stress tensor. The order is LAMMPS's: xx, yy, zz, xy, xz, yz.
constexpr std::string_view contact_columns =
    " c_stress[1] c_stress[2] c_stress[3] c_stress[4] c_stress[5] c_stress[6] contacts";

/// The number and the name of each material in the frame. As a JSON string, no name can pass for anything else.
std::string material_lines(const Frame& frame) {
  const std::span<const Material> materials = frame.world.materials();
  std::vector<bool> is_used(materials.size());
  std::vector<std::uint16_t> used;
  for (const FrameBody& body : frame.bodies) {
    const std::uint16_t material = frame.columns.materials[body.row].index;
    if (body.is_mesh_or_field() || is_used[material]) continue;
    is_used[material] = true;
    used.push_back(material);
  }
  frame.own.team().pool(used);
  std::string lines;
  for (const std::uint16_t i : std::set(used.begin(), used.end())) {
    const std::string name =
        nlohmann::json(materials[i].name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    lines += fmt::format("{} {}\n", i, name);
  }
  return lines;
}

std::string head_of(const Frame& frame) {
  std::string text = fmt::format("{}\n", time_item);
  append_line(text, ' ', frame.when.time);
  text += fmt::format("{}\n{}\n{}\n{}\n", step_item, frame.when.step, count_item,
                      frame.own.team().sum(std::ranges::count(frame.bodies, false, &FrameBody::is_mesh_or_field)));
  const Periodic& sides = frame.world.settings().periodic;
  const auto boundary = [](const std::optional<Ends>& ends) { return ends ? "pp" : "ss"; };
  text += fmt::format("ITEM: BOX BOUNDS {} {} {}\n", boundary(sides.x), boundary(sides.y), boundary(sides.z));
  const auto& [low, high] = frame.bounds;
  append_line(text, ' ', low.x, high.x);
  append_line(text, ' ', low.y, high.y);
  append_line(text, ' ', low.z, high.z);
  return text + fmt::format("ITEM: MATERIALS\n{}{}{}\n", material_lines(frame), atoms_item,
                            frame.options.contacts ? contact_columns : "");
}

void extend_row(std::string& line, const BodyStress& body) {
  const auto single = [](double value) { return static_cast<float>(value); };
  const auto& [xx, yy, zz, xy, xz, yz] = body.stress;
  line.back() = ' ';
  append_line(line, ' ', single(xx), single(yy), single(zz), single(xy), single(xz), single(yz), body.contacts);
}

/// On the first rank, calls `take` with each body's line.
void for_each_row(const Frame& frame, TakeLine take) {
  const auto append_row = [&](std::size_t i, std::string& text) {
    const FrameBody& body = frame.bodies[i];
    if (body.is_mesh_or_field()) return;
    const Vec3d x = frame.columns.positions[body.row];
    const Quatf q = frame.columns.orientations[body.row];
    const Vec3d v = frame.columns.velocities[body.row];
    const Vec3f w = frame.columns.spins[body.row];
    append_line(text, ' ', body.id.index, static_cast<int>(body.shape) + 1, x.x, x.y, x.z, body.radius, body.size.x,
                body.size.y, body.size.z, q.w, q.x, q.y, q.z, v.x, v.y, v.z, w.x, w.y, w.z,
                frame.columns.materials[body.row].index);
    if (frame.options.contacts) extend_row(text, frame.stresses[body.row]);
  };
  const auto id_of = [&](std::size_t i) { return frame.bodies[i].id.index; };
  merge_lines(frame.own.team(), {frame.bodies.size(), id_of, append_row}, [&](std::string_view row) {
    if (!row.empty()) take(row);
  });
}

/// Only the first rank has an `output`.
void write_frame(const Frame& frame, std::optional<OutputFile>& output) {
  const auto write = [&](std::string_view text) {
    if (output) output->write(text);
  };
  write(head_of(frame));
  for_each_row(frame, write);
}

/// Goes through the frames of an existing dump.
class DumpReader {
 public:
  explicit DumpReader(const fs::path& file) : stream_(file, std::ios::binary) {}

  /// Reads a frame as far as its rows. Returns false at the end, and for a frame that is cut off or not ours.
  bool read_head() {
    constexpr std::size_t most_lines = 1100;  // With a line for each material.
    for (std::size_t i = 0; i < most_lines && read_line(); ++i) {
      has_contacts_ = line_.starts_with(atoms_item) && line_.substr(atoms_item.size()) == contact_columns;
      if (line_ == atoms_item || has_contacts_) return true;
      if (line_ == step_item) read_number(step_);
      if (line_ == count_item) read_number(rows_);
    }
    return false;
  }

  /// Returns false if they are cut off.
  bool skip_rows() {
    while (rows_ > 0 && read_line()) --rows_;
    return rows_ == 0;
  }

  /// Whether the rows are those of `frame`, as far as they go.
  bool rows_match(const Frame& frame) {
    bool match = true;
    for_each_row(frame, [&](std::string_view row) {
      --rows_;
      match = match && (!read_line() || row == line_ + '\n');
    });
    return match && rows_ == 0;
  }

  [[nodiscard]] std::uint64_t step() const { return step_; }
  [[nodiscard]] bool has_contacts() const { return has_contacts_; }
  [[nodiscard]] std::uintmax_t bytes_read() const { return bytes_read_; }

 private:
  /// A line without its end is cut off.
  bool read_line() {
    if (!std::getline(stream_, line_) || stream_.eof()) return false;
    bytes_read_ += line_.size() + 1;
    return true;
  }

  void read_number(std::uint64_t& number) {
    if (read_line()) std::from_chars(line_.data(), line_.data() + line_.size(), number);
  }

  std::ifstream stream_;
  std::string line_;
  std::uint64_t step_ = 0, rows_ = 0;
  bool has_contacts_ = false;
  std::uintmax_t bytes_read_ = 0;
};

class LammpsDump final : public Series {
 public:
  LammpsDump(fs::path file, const detail::Team& team) : file_(std::move(file)) {
    if (!team.leads()) return;
    check_writable(file_);
    if (holds_data(file_) && !(input::begins_with(file_, time_item) && DumpReader(file_).read_head()))
      refuse_foreign(file_);
  }

  void check_start(const Frame& frame) const override { static_cast<void>(bytes_before(frame)); }

 private:
  /// The size of the whole frames that lead up to this one. Only the first rank gets it.
  [[nodiscard]] std::uintmax_t bytes_before(const Frame& frame) const {
    if (frame.when.step == 0) return 0;
    const detail::Team& team = frame.own.team();
    std::optional<DumpReader> old;
    if (team.leads() && holds_data(file_)) old.emplace(file_);
    std::uintmax_t bytes = 0;
    bool has_twin = false;
    for (; old && old->read_head(); bytes = old->bytes_read()) {
      if (old->step() <= frame.when.step) check_same_options(file_, old->has_contacts(), frame);
      has_twin = old->step() == frame.when.step;
      if (old->step() >= frame.when.step || !old->skip_rows()) break;
    }
    if (!team.any(has_twin)) return bytes;
    if (!old) for_each_row(frame, [](std::string_view /*row*/) {});
    if (old && !old->rows_match(frame)) refuse_other_run(file_, frame);
    return bytes;
  }

  void write_first(const Frame& frame) override {
    const detail::Team& team = frame.own.team();
    const std::uintmax_t kept = bytes_before(frame);
    if (kept > 0) {
      std::error_code failed;
      fs::resize_file(file_, kept, failed);
      if (failed) throw write_failure(file_, failed.value());
    }
    if (kept > 0 || !team.leads() || is_stream(file_)) {
      write_next(frame);
      return;
    }
    std::optional<OutputFile> fresh(std::in_place, file_);
    write_frame(frame, fresh);
    fresh->commit(Outlasts::kill);
  }

  void write_next(const Frame& frame) override {
    const bool leads = frame.own.team().leads();
    const std::uintmax_t whole_frames = leads && holds_data(file_) ? fs::file_size(file_) : 0;
    try {
      if (leads && !end_) end_.emplace(file_, Writes::at_end);
      write_frame(frame, end_);
      if (end_) end_->flush();
    } catch (...) {
      end_.reset();
      std::error_code ignored;
      if (whole_frames > 0) fs::resize_file(file_, whole_frames, ignored);
      throw;
    }
  }

  fs::path file_;
  std::optional<OutputFile> end_;  ///< It stays open, or a pipe's reader would see the data end.
};

}  // namespace

std::unique_ptr<Series> lammps_dump(const fs::path& file, const detail::Team& team) {
  return std::make_unique<LammpsDump>(file, team);
}

}  // namespace throng::io::recording
