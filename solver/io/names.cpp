#include "solver/io/names.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include <throng/io.hpp>

#include "core/tuning/geometry.hpp"
#include "solver/geometry/text_file.hpp"

namespace throng::io {
namespace {

/// The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  // The distances from the starts of `a` with i - 2, i - 1 and i letters to each start of `b`.
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), old[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

/// The edit distance, but small for an abbreviation such as "pos" or a suffix as in "radius_mm". Infinite unless one
/// word could be a slip for the other.
double typo_distance(std::string_view name, std::string_view known) {
  namespace tuning = detail::tuning;
  const std::string a = input::folded(name.substr(0, tuning::longest_quote));
  const std::string b = input::folded(known.substr(0, tuning::longest_quote));
  const auto [shorter, longer] = std::minmax({a.size(), b.size()});
  const std::size_t edits = edit_distance(a, b);
  const bool is_near = edits < longer && edits <= std::max<std::size_t>(longer / tuning::letters_per_typo, 1);
  const double distance = is_near ? static_cast<double>(edits) : unlimited;
  const bool begins_other = shorter >= tuning::shortest_abbreviation && (a.starts_with(b) || b.starts_with(a));
  return begins_other ? std::min(distance, tuning::abbreviation_distance) : distance;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) {
  // Each row of a table compares names, and most need no ICU.
  return is_ascii(a) && is_ascii(b) ? input::same_letters(a, b) : input::folded(a) == input::folded(b);
}

bool resembles(std::string_view name, std::string_view known) { return typo_distance(name, known) < unlimited; }

std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string_view> known) {
  std::string problem = fmt::format("unknown {} {}", what, in_quotes(name));
  const auto nearest = std::ranges::min(known, {}, [&](std::string_view word) { return typo_distance(name, word); });
  if (resembles(name, nearest)) return fmt::format("{}; the nearest known one is {}", problem, in_quotes(nearest));
  if (known.size() > detail::tuning::most_listed_names) return problem;
  for (const std::string_view& word : known) {
    problem += fmt::format("{}{:.{}}", &word == known.data() ? "; the choices are " : ", ", word,
                           detail::tuning::longest_quote);
  }
  return problem;
}

bool is_among(std::string_view name, std::span<const std::string_view> known) {
  return std::ranges::any_of(known, [&](std::string_view word) { return same_name(name, word); });
}

std::size_t index_of(std::string_view what, std::string_view name, std::span<const std::string_view> known) {
  const auto is_alike = [&](std::string_view word) { return same_name(name, word); };
  auto found = std::ranges::find(known, name);
  if (found == known.end()) {
    found = std::ranges::find_if(known, is_alike);
    if (found == known.end()) throw InputError(std::string(what), unknown_name(what, name, known));
    if (const auto other = std::find_if(found + 1, known.end(), is_alike); other != known.end()) {
      throw InputError(std::string(what), fmt::format("{} {} could be {} or {}", what, in_quotes(name),
                                                      in_quotes(*found), in_quotes(*other)));
    }
  }
  return static_cast<std::size_t>(found - known.begin());
}

Motion motion_named(std::string_view name) { return static_cast<Motion>(index_of("motion", name, motion_names)); }

Condition condition_named(std::string_view name) {
  const std::array names{to_string(Condition::normal), to_string(Condition::sticky), to_string(Condition::slippery)};
  return static_cast<Condition>(index_of("condition", name, names));
}

MaterialId material_named(std::string_view name, const World& world) {
  if (const auto exact = world.find_material(name)) return *exact;
  std::vector<std::string_view> known;
  for (const Material& material : world.materials()) known.emplace_back(material.name);
  return {static_cast<std::uint16_t>(index_of("material", name, known))};
}

}  // namespace throng::io
