#include "bench/viewer/software_renderer.hpp"

#include "bench/viewer/lighting.hpp"

namespace throng::viewer {
namespace {

using detail::times;

/// A pixel is the mean of so many samples across, and as many down.
constexpr int fineness = 2;

Vec3d rgb_of(Colour colour) { return Vec3d{1.0 * colour.red, 1.0 * colour.green, 1.0 * colour.blue} * (1.0 / 255); }

Colour rounded_colour(const Vec3d& rgb, std::uint8_t lit = 255) {
  const auto bytes = cast<std::uint8_t>(detail::min(detail::max(rgb, {}), all(1)) * 255 + all(0.5));
  return {bytes.x, bytes.y, bytes.z, lit};
}

Colour darkened(Colour colour, double share) {
  return share > 0 ? rounded_colour(rgb_of(colour) * (1 - share), colour.lit) : colour;
}

/// 1 on the edges of a box, and 0 away from them.
double box_edge(const Posed& box, const Vec3d& point) {
  const auto [x, y, z] = box.half - detail::abs(box.axes.to_local(point - box.centre));
  const double median = std::max(std::min(x, y), std::min(std::max(x, y), z));
  return 1 - smoothstep(0.02, 0.08, median / detail::smallest(box.half));
}

/// 1 on the lines of a grid, which fade before they crowd. `blur` is a pixel's width, in squares like `place`.
double ruling(double place, double blur) {
  if (blur > 0.3) return 0;
  const double off = std::abs(place - std::floor(place + 0.5));
  return off < blur ? (1 - off / blur) * (1 - smoothstep(0.05, 0.3, blur)) : 0;
}

/// Calls `visit(model, instance)` for each solid thing. The nearest come first, so that most others are soon found
/// hidden.
template <class Visit>
void for_each_solid(const Picture& picture, const Raster& raster, Visit visit) {
  struct Entry {
    double depth;
    std::size_t model;
    const Instance* instance;
  };
  std::vector<Entry> entries;
  for (std::size_t model = 0; model < picture.batches.size(); ++model) {
    for (const Instance& instance : picture.batches[model].solid)
      entries.push_back({-raster.to_lens(instance.position).z, model, &instance});
  }
  std::ranges::sort(entries, {}, &Entry::depth);
  for (const Entry& entry : entries) visit(entry.model, *entry.instance);
}

bool is_round(std::size_t model) { return model == stock_ball || model == stock_capsule; }

Raster shadows_in(const Picture& picture) {
  Raster shadows({Sun::map_size, Sun::map_size}, lens_of(picture.sun));
  const auto keep = [&](const Fragment& fragment) { shadows.keep(fragment); };
  for_each_solid(picture, shadows, [&](std::size_t index, const Instance& instance) {
    const Model& model = *picture.batches[index].model;
    if (is_round(index)) {
      shadows.trace_round(shadows.pose(instance), keep);
    } else {
      shadows.trace_model(model, shadows.pose(instance), !model.two_sided, keep);
    }
  });
  return shadows;
}

/// Solid things leave a colour, a normal and a depth in each sample, and are lit afterwards. Glass and lines go on top.
/// All vectors are in the camera's axes.
class SoftwareRenderer {
 public:
  SoftwareRenderer(const Picture& picture, Size size)
      : picture_(picture),
        view_({fineness * size.width, fineness * size.height},
              {cast<double>(picture.camera), {}, Camera::slope, picture.distance / 100}),
        shadows_(shadows_in(picture)),
        lighting_(picture, view_, shadows_),
        colours_(view_.samples()),
        normals_(view_.samples()) {}

  std::vector<std::uint8_t> render() {
    for_each_solid(picture_, view_, [&](std::size_t model, const Instance& instance) {
      if (is_round(model)) {
        add_round(instance);
      } else {
        add_solid(*picture_.batches[model].model, instance);
      }
    });
    if (picture_.floor) add_floor(*picture_.floor);
    for_each(fineness, [&](int left, int top) { light_pixel(left, top); });
    for (const Batch& batch : picture_.batches) add_glass(batch, false);
    add_glass(picture_.panes, true);
    for (const Stroke& line : picture_.lines) add_stroke(line, false);
    for (const Stroke& mark : picture_.marks) add_stroke(mark, true);
    return pixels();
  }

 private:
  /// Normals are kept as integers, which saves 400 MB in the largest picture.
  static constexpr double normal_scale = 32'000;

  /// Calls `visit(column, row)` for samples that are `stride` apart.
  template <class Visit>
  void for_each(int stride, Visit visit) const {
    for (int row = 0; row < view_.size().height; row += stride) {
      for (int column = 0; column < view_.size().width; column += stride) visit(column, row);
    }
  }

  void keep(const Fragment& fragment, Colour colour) {
    view_.keep(fragment);
    colours_[fragment.sample] = colour;
    normals_[fragment.sample] = cast<std::int16_t>(fragment.normal * (normal_scale / length(fragment.normal)));
  }

  void blend(std::size_t sample, const Vec3d& rgb, double opacity) {
    colours_[sample] = rounded_colour(mix(rgb_of(colours_[sample]), rgb, opacity));
  }

  void add_round(const Instance& instance) {
    Posed shape = view_.pose(instance);
    const double least = 1.25 * fineness * view_.pitch() * length(shape.centre);  // Even a point is seen.
    // A belt shows how a ball turns.
    const bool belted = shape.half.y == 0 && shape.radius > 2 * least;
    shape.radius = std::max(shape.radius, least);
    view_.trace_round(shape, [&](const Fragment& fragment) {
      const double latitude = belted ? std::abs(dot(fragment.normal, shape.axes.y)) / shape.radius : 1;
      keep(fragment, darkened(instance.colour, 0.14 * (1 - smoothstep(0.08, 0.12, latitude))));
    });
  }

  void add_solid(const Model& model, const Instance& instance) {
    const Posed shape = view_.pose(instance);
    view_.trace_model(model, shape, !model.two_sided, [&](const Fragment& fragment) {
      keep(fragment, darkened(instance.colour, model.outlined ? 0.2 * box_edge(shape, fragment.point) : 0));
    });
  }

  void add_floor(const Floor& floor) {
    const detail::Frame<double> axes = view_.to_lens(floor.frame);
    for_each(1, [&](int column, int row) {
      const Vec3d ray = view_.ray(column, row);
      const double descent = -dot(ray, axes.y);
      const double depth = floor.eye.y / std::max(descent, 1e-6);
      if (descent <= 0 || depth >= view_.depth(view_.sample(column, row))) return;
      const auto lines_across = [&](const Vec3d& axis, double eye) {
        const double place = (eye + dot(ray, axis) * depth) / floor.spacing;
        const Vec3d gradient = (axis + axes.y * (dot(ray, axis) / descent)) * (depth / floor.spacing);
        const double blur = (std::abs(gradient.x) + std::abs(gradient.y)) * fineness * view_.pitch();
        return std::max(0.45 * ruling(place, blur), ruling(0.1 * place, 0.1 * blur));
      };
      const double line = std::max(lines_across(axes.x, floor.eye.x), lines_across(axes.z, floor.eye.z));
      keep({view_.sample(column, row), ray * depth, axes.y},
           rounded_colour(mix({0.86, 0.87, 0.885}, {0.64, 0.67, 0.72}, line)));
    });
  }

  /// Samples on one smooth surface share their light, which costs more than all else.
  void light_pixel(int left, int top) {
    Light light;
    Vec3d lit_normal;
    double lit_depth = 0;
    for (int i = 0; i < fineness * fineness; ++i) {
      const int column = left + i % fineness;
      const int row = top + i / fineness;
      const std::size_t sample = view_.sample(column, row);
      const double depth = view_.depth(sample);
      const Vec3d normal = cast<double>(normals_[sample]) * (1 / normal_scale);
      const Vec3d paint = rgb_of(colours_[sample]);
      if (colours_[sample].lit == 0) {
        const double facing = dot(normal, unit(view_.ray(column, row)));
        colours_[sample] = rounded_colour(mix(times(paint, {1, 0.6, 0.5}), {1, 0.96, 0.7}, facing * facing));
        continue;
      }
      const Vec3d bend = normal - lit_normal;
      if (dot(bend, bend) > 0.1 || depth > 1.01 * lit_depth || lit_depth > 1.01 * depth) {
        light = lighting_.at(column, row, normal);
        lit_normal = normal;
        lit_depth = depth;
      }
      colours_[sample] = rounded_colour(times(paint, light.gain) + light.glow);
    }
  }

  void add_glass(const Batch& batch, bool cull) {
    for (const Instance& instance : batch.glass) {
      const Posed shape = view_.pose(instance);
      const Vec3d tint = times(rgb_of(instance.colour), {0.75, 0.9, 1.05});
      view_.trace_model(*batch.model, shape, cull, [&](const Fragment& fragment) {
        const Vec3d normal = unit(fragment.normal);
        const double edge = batch.model->outlined ? box_edge(shape, fragment.point) : 0;
        const double grazing = 1 - std::abs(dot(normal, fragment.point)) / length(fragment.point);
        blend(fragment.sample, tint * (0.45 + 0.7 * std::abs(dot(normal, lighting_.to_sun())) - 0.3 * edge),
              0.13 + 0.3 * grazing * grazing * grazing + 0.2 * edge);
      });
    }
  }

  void add_stroke(const Stroke& stroke, bool on_top) {
    const double radius = 0.5 * fineness * stroke.width + 0.5;
    view_.trace_line(view_.to_lens(stroke.from), view_.to_lens(stroke.to), radius,
                     [&](std::size_t sample, double depth, double off) {
                       // A line is brought forward, to show on a floor that it lies on.
                       if (on_top || 0.99 * depth < view_.depth(sample))
                         blend(sample, rgb_of(stroke.colour), std::min(radius - off, 1.0));
                     });
  }

  [[nodiscard]] std::vector<std::uint8_t> pixels() const {
    std::vector<std::uint8_t> rgb;
    rgb.reserve(3 * view_.samples() / fineness / fineness);
    for_each(fineness, [&](int left, int top) {
      Vec3d sum;
      for (int i = 0; i < fineness * fineness; ++i)
        sum += rgb_of(colours_[view_.sample(left + i % fineness, top + i / fineness)]);
      const Colour mean = rounded_colour(sum / (fineness * fineness));
      for (const std::uint8_t byte : {mean.red, mean.green, mean.blue}) rgb.push_back(byte);
    });
    return rgb;
  }

  const Picture& picture_;
  Raster view_;
  Raster shadows_;
  Lighting lighting_;
  std::vector<Colour> colours_;
  std::vector<Vec3<std::int16_t>> normals_;
};

}  // namespace

std::vector<std::uint8_t> render_in_software(const Picture& picture, Size size) {
  return SoftwareRenderer(picture, size).render();
}

}  // namespace throng::viewer
