// A recording as a .pvd list of frames. Their parts are the bodies as points, moving surfaces, scenery, and on
// request the network of forces. Only the first rank reads and writes the list.
#include <algorithm>
#include <optional>
#include <utility>

#include <throng/io.hpp>

#include "core/algebra.hpp"
#include "solver/io/output_file.hpp"
#include "solver/io/recording/force_network.hpp"
#include "solver/io/recording/frame_folder.hpp"
#include "solver/io/recording/part_file.hpp"
#include "solver/io/recording/pvd_file.hpp"
#include "solver/io/recording/series.hpp"
#include "solver/io/recording/surfaces.hpp"
#include "solver/io/recording/vtp_file.hpp"

namespace throng::io::recording {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t forces_part = 3;

VtkTensor vtk_tensor(const Sym3<double>& tensor) {
  const Vec3f normal = detail::cast<float>(Vec3d{tensor.xx, tensor.yy, tensor.zz});
  const Vec3f shear = detail::cast<float>(Vec3d{tensor.xy, tensor.yz, tensor.xz});
  return {normal.x, normal.y, normal.z, shear.x, shear.y, shear.z};
}

std::string write_bodies(const PartFile& file) {
  const Frame& frame = file.frame;
  const auto each = [&](auto value_of) {
    std::vector<decltype(value_of(FrameBody{}))> values;
    values.reserve(frame.bodies.size());
    for (const FrameBody& body : frame.bodies) values.push_back(value_of(body));
    return values;
  };
  const auto column = [&](const auto& values) { return each([&](const FrameBody& body) { return values[body.row]; }); };
  const BodyColumns& columns = frame.columns;
  const auto write_with = [&](const auto&... more) {
    return file.write(
        {column(columns.positions), {}},
        std::array{
            VtkArray("id", each([](const FrameBody& body) { return recorded_id(body.id); })),
            VtkArray("shape", each([](const FrameBody& body) { return static_cast<std::int32_t>(body.shape); })),
            VtkArray("radius", each([](const FrameBody& body) { return body.radius; })),
            VtkArray("size", each([](const FrameBody& body) { return body.size; })),
            VtkArray("orientation", column(columns.orientations)),
            VtkArray("velocity", column(columns.velocities)),
            VtkArray("spin", column(columns.spins)),
            VtkArray("material",
                     each([&](const FrameBody& body) { return std::int32_t{columns.materials[body.row].index}; })),
            more...,
        });
  };
  if (!frame.options.contacts) return write_with();
  const auto stress = [&](const FrameBody& body) { return vtk_tensor(frame.stresses[body.row].stress); };
  const auto count = [&](const FrameBody& body) {
    return static_cast<std::int32_t>(frame.stresses[body.row].contacts);
  };
  return write_with(VtkArray("stress", each(stress)), VtkArray("contacts", each(count)));
}

/// Each line has two points of its own, which hold its forces: ParaView's Tube filter scales only by the data of
/// points.
std::string write_forces(const PartFile& file) {
  Triangles ends;
  std::vector<std::int32_t> ids;
  std::vector<float> normal;
  std::vector<float> tangential;
  for (const ForceLine& line : force_network(file.frame)) {
    ends.vertices.insert(ends.vertices.end(), line.ends.begin(), line.ends.end());
    ids.insert(ids.end(), line.ids.begin(), line.ids.end());
    normal.resize(ids.size(), line.normal);
    tangential.resize(ids.size(), line.tangential);
  }
  const std::vector<float> radii(ids.size());
  return file.write(ends,
                    std::array{VtkArray("id", ids), VtkArray("radius", radii), VtkArray("normal_force", normal),
                               VtkArray("tangential_force", tangential)},
                    line_cell);
}

std::string write_surfaces(const PartFile& file, const std::vector<Placed>& surfaces) {
  Triangles all;
  std::vector<std::int32_t> ids;
  std::vector<std::int32_t> materials;
  std::vector<Vec3d> velocities;
  for (const Placed& placed : surfaces) {
    const std::size_t first = all.vertices.size();
    geometry::append_placed(all, *placed.surface, placed.scale, placed.position, placed.orientation);
    ids.resize(all.vertices.size(), placed.id);
    materials.resize(all.vertices.size(), placed.material);
    velocities.resize(all.vertices.size());
    for (std::size_t i = first; i < all.vertices.size(); ++i) {
      velocities[i] = placed.velocity + cross(placed.spin, all.vertices[i] - placed.position);
    }
  }
  // With a radius of 0, ParaView's Glyph filter draws no spheres on these vertices.
  const std::vector<float> radii(all.vertices.size());
  return file.write(all, std::array{VtkArray("id", ids), VtkArray("radius", radii), VtkArray("velocity", velocities),
                                    VtkArray("material", materials)});
}

class VtkSeries final : public Series {
 public:
  VtkSeries(const fs::path& file, const detail::Team& team) : file_(file), list_(file), folder_(file, team) {
    if (team.leads()) static_cast<void>(listed());
  }

  void check_start(const Frame& frame) const override { static_cast<void>(entries_before(frame)); }

 private:
  /// The surfaces that the last frame had in one part. Frames share a file for as long as they stay the same.
  struct Written {
    std::vector<Placed> surfaces;
    std::string file;  ///< Empty before the first frame.
  };

  [[nodiscard]] std::vector<PvdFile::Entry> listed() const {
    std::optional<std::vector<PvdFile::Entry>> entries = list_.read();
    const auto is_frame = [](const PvdFile::Entry& entry) { return step_in(entry.file).has_value(); };
    if (!entries || !std::ranges::all_of(*entries, is_frame)) refuse_foreign(file_);
    return std::move(*entries);
  }

  /// The entries of the frames that lead up to this one. Only the first rank gets them.
  [[nodiscard]] std::vector<PvdFile::Entry> entries_before(const Frame& frame) const {
    const auto [step, time] = frame.when;
    if (step == 0) return {};
    const std::uint64_t state = frame.world.hash();
    if (!frame.own.team().leads()) return {};
    std::vector<PvdFile::Entry> entries = listed();
    // A frame begins with its bodies, which have a file for each step.
    const auto next =
        std::ranges::find_if(entries, [&](const auto& entry) { return step_in(entry.file) >= frame.when.step; });
    if (next != entries.end() && step_in(next->file) == step) {
      const fs::path twin = file_.parent_path() / next->file;
      if (is_our_vtp(twin) && !is_vtp_of(twin, state)) refuse_other_run(file_, frame);
    }
    entries.erase(next, entries.end());
    if (!entries.empty() && entries.back().time >= time) refuse_other_run(file_, frame);
    if (!entries.empty()) check_same_options(file_, entries.back().name == part_names[forces_part], frame);
    return entries;
  }

  void write_first(const Frame& frame) override {
    const std::vector<PvdFile::Entry> kept = entries_before(frame);
    frame.own.team().together([&] {
      if (!frame.own.team().leads()) return;
      folder_.make();
      // The list lets go of old frames before they are removed, so that it never names a missing file.
      list_.start(kept);
      folder_.remove_from(frame.when.step);
    });
    surfaces_.emplace(frame);
    moving_ = scenery_ = {};
    write_next(frame);
  }

  void write_next(const Frame& frame) override {
    const std::uint64_t state = frame.world.hash();
    const auto part = [&](std::size_t i) { return PartFile{folder_, frame, state, part_names.at(i)}; };
    std::vector<PvdFile::Entry> entries;
    const auto list = [&](std::string file) {
      const std::size_t i = entries.size();
      entries.push_back({frame.when.time, static_cast<int>(i), std::string(part_names.at(i)), std::move(file)});
    };
    list(write_bodies(part(0)));
    PlacedSurfaces placed = surfaces_->of(frame);
    list(update(moving_, std::move(placed.moving), part(1)));
    list(update(scenery_, std::move(placed.fixed), part(2)));
    if (frame.options.contacts) list(write_forces(part(forces_part)));
    if (frame.own.team().leads()) list_.append(entries);
  }

  /// Writes the part's surfaces if those of any rank have changed, and returns the name of their file.
  static std::string update(Written& written, std::vector<Placed> surfaces, const PartFile& file) {
    if (file.frame.own.team().any(written.file.empty() || surfaces != written.surfaces)) {
      written.file = write_surfaces(file, surfaces);
      written.surfaces = std::move(surfaces);
    }
    return written.file;
  }

  fs::path file_;
  PvdFile list_;
  FrameFolder folder_;
  std::optional<Surfaces> surfaces_;
  Written moving_;
  Written scenery_;
};

}  // namespace

std::unique_ptr<Series> vtk_series(const fs::path& file, const detail::Team& team) {
  if (team.leads()) check_writable(file);
  if (is_stream(file)) throw InputError(file.string(), "must be a regular file");
  return std::make_unique<VtkSeries>(file, team);
}

}  // namespace throng::io::recording
