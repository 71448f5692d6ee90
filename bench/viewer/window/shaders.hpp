// The GLSL of each pass. Solid things write a colour, a normal and a depth for each pixel, and are lit afterwards, so
// light costs the same for any number of bodies. bench/viewer/software_renderer.cpp gives the same look on the CPU.
#pragma once

namespace throng::viewer::shaders {

inline constexpr const char* common = R"(#version 330 core
#extension GL_ARB_conservative_depth : enable

// The camera's lens, or the sun's, which is parallel. It looks along its -z.
uniform vec4 lens_turn;   // From the world's axes to its own
uniform vec3 lens_place;
uniform vec3 lens_scale;  // To the picture's edges. z is the near plane, or if parallel 1 / the depth
uniform bool parallel;
uniform vec3 pixels;      // The picture's width and height, and how many of its pixels make one of the window's

// Quaternions are w, x, y, z.
vec3 turn(vec4 q, vec3 v) { return v + 2.0 * cross(q.yzw, cross(q.yzw, v) + q.x * v); }
vec3 turn_back(vec4 q, vec3 v) { return turn(vec4(q.x, -q.yzw), v); }
vec3 to_lens(vec3 point) { return turn(lens_turn, point - lens_place); }

vec4 project(vec3 v) {
  return parallel ? vec4(v.xy * lens_scale.xy, -v.z * lens_scale.z, 1.0)
                  : vec4(v.xy * lens_scale.xy, -v.z - 2.0 * lens_scale.z, -v.z);
}

// The ray through a pixel, scaled to a depth of 1.
vec3 ray_through(vec2 pixel) { return vec3((2.0 * pixel / pixels.xy - 1.0) / lens_scale.xy, -1.0); }
float buffer_depth(vec3 v) { vec4 p = project(v); return 0.5 + 0.5 * p.z / p.w; }
)";

// A ball is an impostor: a square in front of it, in which each pixel traces a ray to the surface.
inline constexpr const char* ball_vertex = R"(
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 colour;
layout(location = 4) in vec4 orientation;
layout(location = 6) in float radius;
out vec3 on_square;
flat out vec4 ball, paint;
flat out vec3 pole;

void main() {
  vec3 centre = to_lens(position);
  float range = length(centre);
  float least = parallel ? 0.0 : 2.5 * pixels.z * range / (lens_scale.y * pixels.y);  // Even a point is seen.
  float r = max(radius, least);
  vec3 back = parallel ? vec3(0, 0, 1) : -centre / range;
  float half_side = parallel ? r : r * sqrt(max(range - r, 0.0) / (range + r));
  vec3 right = normalize(cross(abs(back.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0), back));
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  on_square = centre + back * r + (right * corner.x + cross(back, right) * corner.y) * half_side;
  gl_Position = project(on_square);
  ball = vec4(centre, r);
  paint = colour;
  pole = turn(lens_turn, turn(orientation, vec3(0, 1, 0)));
  if (radius < 2.0 * least) pole = vec3(0);
}
)";

inline constexpr const char* ball_fragment = R"(
#ifdef GL_ARB_conservative_depth
layout(depth_greater) out float gl_FragDepth;
#endif
in vec3 on_square;
flat in vec4 ball, paint;
flat in vec3 pole;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 surface;

void main() {
  vec3 ray = parallel ? vec3(0, 0, -1) : normalize(on_square);
  vec3 start = (on_square - ball.xyz) / ball.w;
  vec3 nearest = start - ray * dot(start, ray);
  float inside = 1.0 - dot(nearest, nearest);
  if (inside < 0.0) discard;
  vec3 normal = nearest - ray * sqrt(inside);
  vec3 point = ball.xyz + normal * ball.w;
  gl_FragDepth = buffer_depth(point);

  // A belt shows how it turns.
  float belt = dot(pole, pole) * (1.0 - smoothstep(0.08, 0.12, abs(dot(normal, pole))));
  colour = vec4(paint.rgb * (1.0 - 0.14 * belt), paint.a);
  surface = vec4(normal, -point.z);
}
)";

inline constexpr const char* model_vertex = R"(
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 colour;
layout(location = 4) in vec4 orientation;
layout(location = 5) in vec3 half_size;
layout(location = 6) in float radius;
out vec3 point, smooth_normal, local;
flat out vec3 size;
flat out vec4 paint;

void main() {
  local = vertex * half_size + vertex_normal * radius;
  point = to_lens(position + turn(orientation, local));
  smooth_normal = turn(lens_turn, turn(orientation, vertex_normal));
  size = half_size;
  paint = colour;
  gl_Position = project(point);
}
)";

inline constexpr const char* model_fragment = R"(
uniform bool outlined, glass;
uniform vec3 to_sun;
in vec3 point, smooth_normal, local;
flat in vec3 size;
flat in vec4 paint;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 surface;

void main() {
  vec3 flat_normal = cross(normalize(dFdx(point)), normalize(dFdy(point)));
  vec3 normal = normalize(dot(smooth_normal, smooth_normal) > 0.01 ? smooth_normal : flat_normal);
  vec3 to_faces = (size - abs(local)) / min(size.x, min(size.y, size.z));
  float to_edge = max(min(to_faces.x, to_faces.y), min(max(to_faces.x, to_faces.y), to_faces.z));
  float edge = outlined ? 1.0 - smoothstep(0.02, 0.08, to_edge) : 0.0;
  float grazing = 1.0 - abs(dot(normal, normalize(point)));
  vec3 tint = vec3(0.75, 0.9, 1.05) * (0.45 + 0.7 * abs(dot(normal, to_sun)) - 0.3 * edge);
  colour = glass ? vec4(paint.rgb * tint, 0.13 + 0.3 * pow(grazing, 3.0) + 0.2 * edge)
                 : vec4(paint.rgb * (1.0 - 0.2 * edge), paint.a);
  surface = vec4(normal, -point.z);
}
)";

inline constexpr const char* depth_only_fragment = "void main() {}";

inline constexpr const char* whole_picture_vertex = R"(
void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }
)";

inline constexpr const char* floor_fragment = R"(
uniform vec4 floor_turn;  // From the lens's axes to the floor's
uniform vec3 eye;
uniform float spacing;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 surface;

// Lines of one pixel, which fade before they crowd.
float ruling(vec2 place) {
  vec2 blur = fwidth(place) * pixels.z;
  vec2 line = (1.0 - min(abs(fract(place + 0.5) - 0.5) / blur, 1.0)) * (1.0 - smoothstep(0.05, 0.3, blur));
  return max(line.x, line.y);
}

void main() {
  vec3 ray = ray_through(gl_FragCoord.xy);
  vec3 way = turn(floor_turn, ray);
  float depth = eye.y / max(-way.y, 1e-6);
  vec2 place = (eye.xz + way.xz * depth) / spacing;
  float line = max(0.45 * ruling(place), ruling(place / 10.0));
  if (way.y >= 0.0) discard;
  gl_FragDepth = buffer_depth(ray * depth);
  colour = vec4(mix(vec3(0.86, 0.87, 0.885), vec3(0.64, 0.67, 0.72), line), 1.0);
  surface = vec4(turn_back(floor_turn, vec3(0, 1, 0)), depth);
}
)";

// Ambient occlusion and shadow: how much of the sky and of the sun each pixel sees. Each of 4 x 4 pixels takes other
// samples, and `light_fragment` averages them.
inline constexpr const char* shade_fragment = R"(
uniform sampler2D surfaces;
uniform sampler2DShadow shadows;
uniform vec4 sun_turn;  // From the lens's axes to the sun's
uniform vec3 sun_place, sun_scale;
uniform float grain;
out vec4 shade;

vec2 spiral(int i, int count, float phase) {
  float angle = 2.39996 * float(i) + 6.28319 * phase;
  return vec2(cos(angle), sin(angle)) * (float(i) + fract(7.0 * phase) + 0.2) / float(count);
}

float sky_seen(vec3 point, vec3 normal, float phase) {
  float view_height = -2.0 * point.z / lens_scale.y;
  float reach = clamp(5.0 * grain, 0.025 * view_height, 0.1 * view_height);
  float hidden = 0.0;
  for (int i = 0; i < 10; ++i) {
    vec2 pixel = floor(gl_FragCoord.xy + spiral(i, 10, phase) * reach / view_height * pixels.y) + 0.5;
    pixel = clamp(pixel, vec2(0.5), pixels.xy - 0.5);
    vec3 other = (ray_through(pixel) * texelFetch(surfaces, ivec2(pixel), 0).w - point) / reach;
    float range = length(other);
    hidden += max(dot(normal, other) / (range + 0.01) - 0.08, 0.0) * (1.0 - smoothstep(0.8, 2.5, range));
  }
  return max(1.0 - 0.2 * hidden, 0.0);
}

float sun_seen(vec3 point, vec3 normal, float phase) {
  float texel = 1.0 / float(textureSize(shadows, 0).x);
  vec3 lifted = point + normal * 8.0 * texel / sun_scale.x;  // Or the surface would shade itself.
  vec3 place = turn(sun_turn, lifted - sun_place) * sun_scale * vec3(0.5, 0.5, -0.5) + 0.5;
  if (max(abs(place.x - 0.5), abs(place.y - 0.5)) > 0.5) return 1.0;
  float seen = 0.0;
  for (int i = 0; i < 3; ++i) {
    seen += texture(shadows, vec3(place.xy + spiral(i, 3, phase) * 3.5 * texel, min(place.z - 0.2 * texel, 1.0)));
  }
  return seen / 3.0;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 surface = texelFetch(surfaces, pixel, 0);
  vec3 point = ray_through(gl_FragCoord.xy) * surface.w;
  float phase = float((5 * (pixel.x & 3) + 4 * (pixel.y & 3)) & 15) / 16.0;
  shade = vec4(1);
  if (surface.w > 0.0) shade.xy = vec2(sky_seen(point, surface.xyz, phase), sun_seen(point, surface.xyz, phase));
}
)";

inline constexpr const char* light_fragment = R"(
uniform sampler2D colours, surfaces, shades;
uniform vec3 up, to_sun;
uniform float range;
uniform bool night;
out vec4 colour;

vec2 shade_around(ivec2 pixel, vec3 point, vec3 normal) {
  float tolerance = -4.0 * pixels.z * point.z / (lens_scale.y * pixels.y);
  vec3 sum = vec3(0);
  for (int i = 0; i < 16; ++i) {
    ivec2 other = clamp(pixel + ivec2(i & 3, i >> 2) - 2, ivec2(0), ivec2(pixels.xy) - 1);
    vec3 offset = ray_through(vec2(other) + 0.5) * texelFetch(surfaces, other, 0).w - point;
    sum += vec3(texelFetch(shades, other, 0).xy, 1.0) * max(1.0 - abs(dot(offset, normal)) / tolerance, 1e-4);
  }
  return sum.xy / sum.z;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec3 ray = ray_through(gl_FragCoord.xy);
  vec3 to_eye = -normalize(ray);
  float height = clamp(-dot(to_eye, up), 0.0, 1.0);
  vec3 sky = night ? mix(vec3(0.05, 0.06, 0.1), vec3(0.09, 0.12, 0.2), 0.5 - 0.5 * dot(to_eye, up))
                   : mix(vec3(0.92, 0.93, 0.945), vec3(0.66, 0.77, 0.9), height);
  vec4 surface = texelFetch(surfaces, pixel, 0);
  vec4 paint = texelFetch(colours, pixel, 0);
  vec3 normal = surface.xyz;
  float facing = abs(dot(normal, to_eye));
  if (surface.w == 0.0) {
    colour = vec4(sky, 1.0);
  } else if (paint.a == 0.0) {
    colour = vec4(mix(paint.rgb * vec3(1.0, 0.6, 0.5), vec3(1.0, 0.96, 0.7), facing * facing), 1.0);
  } else {
    vec2 shade = shade_around(pixel, ray * surface.w, normal);
    float sun = max(dot(normal, to_sun), 0.0) * shade.y;
    vec3 ambient = mix(vec3(0.3, 0.28, 0.26), vec3(0.46, 0.5, 0.58), 0.5 + 0.5 * dot(normal, up)) + 0.14 * facing;
    vec3 light = ambient * (0.1 + 0.9 * shade.x) + vec3(0.8, 0.74, 0.64) * sun * (0.6 + 0.4 * shade.x);
    float gleam = 0.25 * sun * pow(max(dot(normal, normalize(to_sun + to_eye)), 0.0), 60.0);
    float haze = night ? 0.0 : smoothstep(1.0, 12.0, surface.w / range);
    colour = vec4(mix(pow(pow(paint.rgb, vec3(2.2)) * light + gleam, vec3(1.0 / 2.2)), sky, haze), 1.0);
  }
}
)";

// A stroke is a rectangle of pixels with round ends.
inline constexpr const char* stroke_vertex = R"(
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 colour;
layout(location = 3) in float width;
flat out vec4 ends;
flat out vec4 paint;  // With the radius in pixels

vec3 cut_to_view(vec3 end, vec3 other) {
  float near = -1.01 * lens_scale.z;
  return end.z < near ? end : mix(end, other, (near - end.z) / (other.z - end.z));
}

void main() {
  vec3 a = to_lens(from), b = to_lens(to);
  vec4 first = project(cut_to_view(a, b)), last = project(cut_to_view(b, a));
  ends = (0.5 + 0.5 * vec4(first.xy / first.w, last.xy / last.w)) * pixels.xyxy;
  paint = vec4(colour.rgb, 0.5 * width * pixels.z);
  vec2 along = length(ends.zw - ends.xy) > 0.01 ? normalize(ends.zw - ends.xy) : vec2(1, 0);
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  gl_Position = corner.x < 0.0 ? first : last;
  vec2 outward = along * corner.x + vec2(-along.y, along.x) * corner.y;
  gl_Position.xy += outward * (paint.a + 1.0) * 2.0 / pixels.xy * gl_Position.w;
  gl_Position.z -= 0.02 * lens_scale.z;  // In front of a floor that it lies on
  if (min(a.z, b.z) > -1.01 * lens_scale.z) gl_Position = vec4(2, 2, 2, 1);
}
)";

inline constexpr const char* stroke_fragment = R"(
flat in vec4 ends, paint;
out vec4 colour;

void main() {
  vec2 line = ends.zw - ends.xy, pixel = gl_FragCoord.xy - ends.xy;
  float off = length(pixel - line * clamp(dot(pixel, line) / (dot(line, line) + 1e-6), 0.0, 1.0));
  colour = vec4(paint.rgb, clamp(paint.a + 0.5 - off, 0.0, 1.0));
}
)";

}  // namespace throng::viewer::shaders
