// How a scene is looked at, and the picture that comes of it.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "bench/viewer/backdrop.hpp"
#include "bench/viewer/camera.hpp"
#include "bench/viewer/outlines.hpp"
#include "bench/viewer/picture.hpp"
#include "bench/viewer/player.hpp"

namespace throng::viewer {

inline constexpr Colour contact_colour{20, 24, 32};
inline constexpr Colour normal_colour{255, 255, 255};
inline constexpr Colour normal_velocity_colour{235, 30, 50};
inline constexpr Colour tangential_velocity_colour{0, 210, 90};
inline constexpr Colour joint_colour{40, 44, 130};
inline constexpr Colour axis_colour{200, 40, 220};
inline constexpr Colour sensor_colour{30, 200, 210};

class View {
 public:
  static constexpr std::size_t most_contacts = 20'000;
  static constexpr std::size_t most_joints = 20'000;
  /// A contact's velocity is drawn as far as it would go in so many steps.
  static constexpr double steps_ahead = 15;

  Camera camera;
  Colouring colouring = Colouring::body;
  bool show_contacts = false;
  bool show_joints = true;
  bool see_through = false;  ///< Whether the scenery is glass.

  /// Aims the camera at the whole scene as it is now, and cuts the planes to it.
  void fit(const World& world, const Catalogue& catalogue, double aspect);
  void fit(const Player& player, double aspect) { fit(player.world(), player.catalogue(), aspect); }
  /// Keeps the camera on the ship that is flown. When that is left, the camera stays, and rights itself.
  void follow(const Player& player);
  /// Valid until the next call. `dt` is the length of a step.
  const Picture& compose(const World& world, const Catalogue& catalogue, double dt);
  /// Also shows the player's hand.
  const Picture& compose(const Player& player);

  [[nodiscard]] const Painter& painter() const { return painter_; }

 private:
  void cut_planes(const World& world);
  void add_bodies(const World& world, const Catalogue& catalogue, double dt);
  void add_body(const World& world, const Look& look, const Vec3d& position, const Quatd& orientation, Colour colour);
  void add_drawable(const Drawable& drawable, const Vec3d& position, const Quatd& orientation, Colour colour,
                    bool glass);
  void add_thrusters(const World& world, const Look& look);
  void add_backdrop();
  void add_outlines(double time);
  void add_contacts(const World& world, const Catalogue& catalogue, double dt);
  void add_joints(const World& world, const Catalogue& catalogue);
  void add_sun(const Aabb& extent, const Quatd& frame);
  [[nodiscard]] Stroke stroke(const Vec3d& from, const Vec3d& to, Colour colour, float width) const;

  Painter painter_;
  Aabb stage_;                   ///< What the planes are cut to.
  std::vector<PlaneId> planes_;  ///< Those of the backdrop.
  Backdrop backdrop_;
  std::vector<Outline> outlines_;
  Picture picture_;
  Vec3d eye_;
  std::optional<BodyId> followed_;
};

}  // namespace throng::viewer
