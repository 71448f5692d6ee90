// Works out from a round what pace each group of its bodies needs. group_pace.hpp has the rules.
#pragma once

#include <compare>
#include <cstdint>
#include <span>

#include "solver/step/confinement.hpp"
#include "solver/step/group_pace.hpp"
#include "solver/step/group_sums.hpp"
#include "solver/step/groups.hpp"
#include "solver/step/rattling.hpp"

namespace throng::detail {

class Needs {
 public:
  /// Call it when there are new pairs.
  void begin_round();
  /// Call it when there are contacts. Gives the round what its solve must know of the groups.
  void describe_groups(Piece& round, Pace pace);

  /// A crowd that may meet only a few waiting bodies takes them into its own round, which must then begin again.
  /// Returns whether any did. `neighbours` are from `BroadPhase::find_waiting`, or empty if no body has one.
  bool carry_waiting(const Piece& round, std::span<const std::uint32_t> neighbours);

  /// Any other group that may meet a waiting body cannot go on without it, so it must go
  /// faster for now. Gives its bodies that `joined_pace`, and returns this rank's. `pace_of` begins at the first
  /// row in focus.
  std::span<const std::uint32_t> join_waiting(const Piece& round, Pace pace, std::span<const std::uint32_t> neighbours,
                                              std::span<const Pace> pace_of);

  struct Verdict {
    bool strayed = false, limited = false;  ///< Whether that holds for any `GroupPace`.
  };

  /// Call it after the solve. It defers the bodies of the groups that must take the round again.
  Verdict judge(const Piece& round, const Paces& paces, Pace pace, bool ends_step);
  /// Gives those bodies their pace, and if the round is `kept`, the others too.
  void hand_out(const Piece& round, const Paces& paces, bool kept) const;

 private:
  struct Meeting {
    std::uint32_t set, waiting_row;

    friend auto operator<=>(const Meeting&, const Meeting&) = default;
  };

  /// Bodies of one group and one tile that lie next to each other, as most of a crowd's do.
  struct Stretch {
    std::uint32_t first, end, place;
  };

  /// See `tuning::virial_leverage`.
  struct Virial {
    double sum = 0;
    Vec3d low{unlimited, unlimited, unlimited}, high = -low;  ///< Of the centres of the dynamic bodies.

    void operator+=(const Virial& other) { *this = {sum + other.sum, min(low, other.low), max(high, other.high)}; }
  };

  /// A body and a strain on it.
  struct Strained {
    std::uint32_t body;
    float strain;
  };

  /// Returns whether any group's strain could be above 1.
  bool measure(const Piece& round);
  void strain_by_bounces(const Piece& round);
  void choose_groups(const Piece& round, const Paces& paces, Pace pace);
  void sum_up(const Piece& round, const Paces& paces);
  void sum_up_overlaps(const Piece& round, Pace pace);
  void discount_jams(const Piece& round);

  BodyStrain<float>* strains_ = nullptr;  ///< In the machine's scratch memory.
  Rattling rattling_;
  RoundGroups groups_;
  Confinement confinement_;
  Column<Meeting> meetings_;
  Column<std::uint32_t> joiners_, carried_;
  Column<Strained> foreign_walls_;
  Column<Stretch> judged_;  ///< The bodies of the groups that were chosen.

  // By group.
  Column<Pace> joined_paces_;
  Column<std::uint32_t> sizes_;
  ChosenGroups chosen_;  ///< Those that are judged.

  // By place.
  GroupSums<GroupRound> rounds_;
  GroupSums<Strains> overlaps_;
  GroupSums<Virial> virials_;
  Column<GroupPace> next_paces_;  ///< Empty if all keep the slowest pace.
};

}  // namespace throng::detail
