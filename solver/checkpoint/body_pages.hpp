// A rollback point's copy of the bodies, in pages of rows.
//
// A page of resting rows is copied once, and then shared by the table and by every point until one of its bodies wakes.
// So two copies differ only in the pages that they do not share.
#pragma once

#include <memory>
#include <vector>

#include "solver/step/simulation.hpp"

namespace throng::detail {

class BodyPages {
 public:
  /// Leaves the pages that can be shared with the world's table.
  explicit BodyPages(Simulation& world);

  [[nodiscard]] bool fits(const BodyTable& bodies) const { return bodies.has_columns_of(outline_); }

  /// For a world that it fits, or a new one. The calls below cannot throw after this.
  void make_room_in(Simulation& world, const BodyPages& present) const;

  /// Gives these bodies to a world that has those of `present`.
  void write_over(const BodyPages& present, Simulation& world) const noexcept;

  /// A soft body's row points to a shape that its old world owns. This gives it its rest shape, for its method to
  /// deform again.
  void undeform(Simulation& world) const noexcept;

  /// Counts these bodies as the users of their shapes, in place of those of `present`.
  void hold_shapes(const BodyPages& present, ShapeStore& shapes) const noexcept;

 private:
  /// Calls `visit(page)` for each that `other` does not have.
  template <class Visit>
  void for_each_page_not_in(const BodyPages& other, Visit visit) const;

  BodyTable::Outline outline_;
  Traits traits_;
  std::vector<std::shared_ptr<const BodyPage>> pages_;
};

}  // namespace throng::detail
