// Draws a picture with OpenGL 3.3: shadows, surfaces, light, and then glass and lines.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bench/viewer/picture.hpp"
#include "bench/viewer/window/gl.hpp"
#include "bench/viewer/window/image.hpp"

namespace throng::viewer {

class Renderer {
 public:
  Renderer();

  /// Draws off the screen, at `samples` by `samples` to a pixel, and leaves the result bound for more to be drawn on.
  void draw(const Picture& picture, Size size, int samples);
  /// Copies the result to the window.
  void present() const;
  [[nodiscard]] Image read() const;

 private:
  struct Lens {
    Quatf turn;
    Vec3f place;
    Vec3f scale;
    bool parallel = false;
  };

  /// A batch's model and instances on the graphics card.
  struct Uploaded {
    std::shared_ptr<const Model> model;
    gl::Buffer vertices, triangles, instances;
    gl::VertexArray layout;

    void keep_model(const Batch& batch);
    void load(std::span<const Instance> items) const;
    void draw(const gl::Program& program, std::size_t count, bool cull) const;
  };

  struct Targets {
    Targets(Size output_size, int samples);

    Size size, fine_size;
    gl::Texture colours, surfaces, depths, shades, lit, output;
    gl::Framebuffer surface_pass, shade_pass, light_pass, output_pass;
  };

  void use(const gl::Program& program, const Lens& lens) const;
  void draw_solids(const Picture& picture, const Lens& lens) const;
  void draw_floor(const Picture& picture, const Lens& camera) const;
  void draw_light(const Picture& picture, const Lens& camera, const Lens& sun) const;
  void draw_overlays(const Picture& picture, const Lens& camera) const;
  void draw_strokes(std::span<const Stroke> strokes) const;
  void cover_picture() const;

  gl::Program balls_, models_, model_shadows_, floor_, shade_, light_, strokes_;
  gl::Texture shadows_;
  gl::Framebuffer shadow_pass_;
  gl::Buffer stroke_buffer_;
  gl::VertexArray stroke_layout_, no_layout_;
  std::vector<Uploaded> batches_;
  Uploaded panes_;
  std::optional<Targets> targets_;
};

}  // namespace throng::viewer
