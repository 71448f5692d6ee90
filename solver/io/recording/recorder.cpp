#include <cmath>

#include <throng/recorder.hpp>

#include "solver/geometry/input_file.hpp"
#include "solver/io/recording/series.hpp"
#include "solver/world/world_part.hpp"

namespace throng::io {
namespace {

void check_ranks(const World& world, const RecorderOptions& options) {
  if (options.ranks != world.settings().ranks) throw InputError("recorder", "ranks must be those of the world");
}

}  // namespace

void recording::Series::record(const World& world, Moment when, const RecorderOptions& options) {
  if (!std::isfinite(when.time)) throw InputError("frame", "time must be finite");
  if (last_ && when.step <= last_->step) throw InputError("frame", "step must be later than the last frame's");
  if (last_ && when.time <= last_->time) throw InputError("frame", "time must be later than the last frame's");
  detail::WorldPart(world).team().together([&] {
    const Frame frame(world, when, options);
    if (last_) {
      write_next(frame);
    } else {
      write_first(frame);
    }
  });
  last_ = when;
}

Recorder::Recorder(const std::filesystem::path& file, const RecorderOptions& options) : options_(options) {
  const detail::Team team(options.ranks);
  if (input::same_letters(file.extension().string(), ".pvd")) {
    team.together([&] { series_ = recording::vtk_series(file, team); });
  } else if (input::same_letters(file.extension().string(), ".dump")) {
    team.together([&] { series_ = recording::lammps_dump(file, team); });
  } else {
    throw InputError(file.string(), "a recording's name must end in .pvd, for ParaView, or in .dump, for OVITO");
  }
}

Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

void Recorder::record(const World& world, std::uint64_t step, double time) {
  check_ranks(world, options_);
  series_->record(world, {step, time}, options_);
}

void Recorder::check_start(const World& world, std::uint64_t step, double time) const {
  check_ranks(world, options_);
  if (step == 0) return;
  detail::WorldPart(world).team().together(
      [&] { series_->check_start(recording::Frame(world, {step, time}, options_)); });
}

}  // namespace throng::io
