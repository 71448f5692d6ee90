// The sections of a checkpoint that belong to no one part of the world. Each `read_` fills a new world, and checks what
// it reads against the sections before it.
#pragma once

#include <span>

#include "core/bytes.hpp"
#include "solver/checkpoint/shape_list.hpp"
#include "solver/step/simulation.hpp"

namespace throng::detail {

// environment.cpp
void write_settings(ByteWriter& out, WorldSettings settings);
void read_settings(ByteReader& in, Simulation& world);
void write_clock(ByteWriter& out, const Simulation& world);
void read_clock(ByteReader& in, Simulation& world);
void write_plane(ByteWriter& out, const PlaneDefinition& plane);
PlaneDefinition read_plane(ByteReader& in, const Simulation& world, PlaneId id);
void write_planes(ByteWriter& out, const Simulation& world);
void read_planes(ByteReader& in, Simulation& world);

void write_joints(ByteWriter& out, const Simulation& world);
void read_joints(ByteReader& in, Simulation& world);

// processes.cpp
void write_processes(ByteWriter& out, const Processes& processes, const ShapeList& shapes);
void read_processes(ByteReader& in, Simulation& world, std::span<const StoredShape> shapes);

// bodies.cpp
void write_shape(ByteWriter& out, const Shape& shape, const ShapeList& shapes);
Shape read_shape(ByteReader& in, std::span<const StoredShape> shapes);
void write_bodies(ByteWriter& out, const Simulation& world, const ShapeList& shapes);
void read_bodies(ByteReader& in, Simulation& world, std::span<const StoredShape> shapes);
void write_pace(ByteWriter& out, const Simulation& world);
void read_pace(ByteReader& in, Simulation& world);
void write_loads(ByteWriter& out, const BodyTable& bodies);
void read_loads(ByteReader& in, BodyTable& bodies);
void write_sleep_timers(ByteWriter& out, const BodyTable& bodies);
void read_sleep_timers(ByteReader& in, BodyTable& bodies);

}  // namespace throng::detail
