// The readers of each format. They take a file's name, for errors, and all its bytes or text.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <throng/geometry.hpp>

namespace throng::geometry {

/// A file without faces gives only vertices.
MeshFile parse_obj(const std::string& file, std::string_view text);

bool is_binary_stl(std::string_view bytes);
Triangles parse_binary_stl(const std::string& file, std::string_view bytes);
Triangles parse_text_stl(const std::string& file, std::string_view text);

/// Adds triangles that cover the polygon and wind as it does. `corners` are three or more of the mesh's vertices.
/// It may be concave or a little bent. Every side becomes a side of a triangle, so a closed surface stays closed.
void add_polygon(std::span<const std::uint32_t> corners, Triangles& mesh);

}  // namespace throng::geometry
