#include "solver/io/scene/rank_copies.hpp"

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <throng/error.hpp>

namespace throng::io {
namespace {

std::optional<std::size_t> digest_of_copy(const std::filesystem::path& file) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(file, unreadable)) return std::nullopt;
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return std::nullopt;
  std::size_t digest = 0;
  for (std::string piece(1U << 16U, '\0'); stream.read(piece.data(), std::ssize(piece)).gcount() > 0;)
    digest = 31 * digest + std::hash<std::string_view>{}({piece.data(), static_cast<std::size_t>(stream.gcount())});
  return digest;
}

}  // namespace

void check_same_on_all_ranks(const std::filesystem::path& file, const detail::Team& team) {
  if (team.size() == 1) return;
  const std::vector<std::optional<std::size_t>> digests = team.each(digest_of_copy(file));
  if (std::ranges::count(digests, std::optional<std::size_t>()) > 0) return;
  const auto last_alike = std::ranges::adjacent_find(digests, std::not_equal_to());
  if (last_alike == digests.end()) return;
  throw InputError(file.string(), fmt::format("differs between ranks 0 and {}", last_alike - digests.begin() + 1));
}

}  // namespace throng::io
