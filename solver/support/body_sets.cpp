#include "solver/support/body_sets.hpp"

#include <functional>

namespace throng::detail {

void BodySets::begin(Share bodies, const Machine& machine) {
  bodies_ = bodies;
  team_ = machine.team;
  machine.halo.fit(parents(), bodies.count, bodies);
  machine.halo.for_each_known(bodies, [parent_of = parents().data()](std::uint32_t body) { parent_of[body] = body; });
  crossings_.fit(tiles_of(bodies));
}

/// A ghost links its set here with its set at home. There are few such links, so every rank follows them all.
std::vector<std::uint32_t> BodySets::join_across_ranks(const Halo& halo, const bool* relevant) {
  std::vector<Link> links;
  halo.route().fetch([&](std::uint32_t body) { return find(body); },
                     [&](std::uint32_t ghost, std::uint32_t root_at_home) {
                       if (relevant == nullptr || relevant[ghost]) links.push_back({find(ghost), root_at_home});
                     });
  sort_and_thin(links);
  team_.pool(links);

  std::vector<std::uint32_t> roots;
  for (const auto [a, b] : links) roots.insert(roots.end(), {a, b});
  sort_and_thin(roots);
  const auto place_of = [&](std::uint32_t root) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(roots, root) - roots.begin());
  };
  UnionFind shared;
  shared.reset(roots.size());
  for (const auto [a, b] : links) shared.join(place_of(a), place_of(b));

  std::vector<std::uint32_t> names(roots.size());
  std::vector<std::uint32_t> known;
  for (std::uint32_t place = 0; place < roots.size(); ++place) {
    if (shared.find(place) == place) {
      names[place] = static_cast<std::uint32_t>(known.size());
      known.push_back(none);
    }
    if (!halo.knows(roots[place])) continue;
    std::uint32_t& body = known[names[shared.find(place)]];
    if (body != none) join(body, roots[place]);
    body = roots[place];
  }
  return known;
}

void BodySets::number(const Machine& machine, const bool* relevant) {
  sets_named_.clear();
  if (machine.halo.exists()) sets_named_ = join_across_ranks(machine.halo, relevant);
  machine.halo.fit(set_of_, bodies_.count, bodies_);
  std::uint32_t count = 0;
  machine.halo.for_each_known(bodies_, [&](std::uint32_t body) {
    const std::uint32_t root = find(body);
    set_of_[body] = root == body ? count++ : set_of_[root];
  });
  count_ = count;

  names_.assign(sets_named_.empty() ? 0 : count, none);
  for (std::uint32_t name = 0; name < sets_named_.size(); ++name) {
    if (sets_named_[name] != none) names_[sets_named_[name] = set_of_[sets_named_[name]]] = name;
  }
}

void BodySets::measure(Column<std::uint32_t>& sizes) const {
  sizes.assign(count_, 0);
  for_each_run([&](std::uint32_t set, std::uint32_t first, std::uint32_t end) { sizes[set] += end - first; });
  combine(sizes, std::plus{});
}

}  // namespace throng::detail
