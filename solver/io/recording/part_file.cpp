#include "solver/io/recording/part_file.hpp"

#include <algorithm>
#include <vector>

namespace throng::io::recording {

std::string PartFile::write(const Triangles& geometry, std::span<const VtkArray> point_arrays,
                            VtkCell loose_cell) const {
  const detail::Team& team = frame.own.team();
  const std::uint64_t step = frame.when.step;
  std::vector<std::size_t> writers(geometry.vertices.empty() ? 0 : 1, team.rank());
  team.pool(writers);
  if (writers.empty()) writers.push_back(0);
  const bool in_pieces = writers.size() > 1;
  const std::string name = in_pieces ? piece_list_name(part, step) : frame_name(part, step);

  team.together([&] {
    if (!std::ranges::binary_search(writers, team.rank())) return;
    write_vtp(folder.path_of(in_pieces ? piece_name(part, step, team.rank()) : name), state, frame.world.materials(),
              geometry, point_arrays, loose_cell);
  });
  team.together([&] {
    if (!in_pieces || !team.leads()) return;
    std::vector<std::string> pieces(writers.size());
    std::ranges::transform(writers, pieces.begin(), [&](std::size_t rank) { return piece_name(part, step, rank); });
    write_pvtp(folder.path_of(name), state, point_arrays, pieces);
  });
  return folder.listed_name_of(name);
}

}  // namespace throng::io::recording
