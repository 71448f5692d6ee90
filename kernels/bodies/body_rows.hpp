// Reading and writing the columns of the body table, a register's worth of rows at a time.
// Awake rows end the table, and it has a spare block, so a run's last block may be written whole.
#pragma once

#include "core/target.hpp"
#include "core/tuning/scheduling.hpp"
#include "soa/body_columns.hpp"
#include "soa/colliders.hpp"

namespace throng::detail::THRONG_TARGET {

/// A kernel reads more columns at once than the hardware's prefetcher can follow.
template <class T>
[[gnu::always_inline]] inline void read_ahead(const T* column, std::uint32_t row) {
  if (width > 4 || row % block_size == 0) prefetch_block(column + row + tuning::rows_read_ahead);
}

[[gnu::always_inline]] inline Floats read(const float* column, std::uint32_t row) {
  read_ahead(column, row);
  return load(column + row);
}

inline Vec3<Floats> read(const Vec3<float*>& v, std::uint32_t row) {
  return {read(v.x, row), read(v.y, row), read(v.z, row)};
}

inline Quat<Floats> read(const Quat<float*>& q, std::uint32_t row) {
  return {read(q.w, row), read(q.x, row), read(q.y, row), read(q.z, row)};
}

inline Wrench<Floats> read(const Wrench<float*>& w, std::uint32_t row) {
  return {read(w.linear, row), read(w.angular, row)};
}

inline void write(const Vec3<float*>& v, std::uint32_t row, const Vec3<Floats>& value) {
  store(v.x + row, value.x);
  store(v.y + row, value.y);
  store(v.z + row, value.z);
}

inline void write(const Quat<float*>& q, std::uint32_t row, const Quat<Floats>& value) {
  store(q.w + row, value.w);
  store(q.x + row, value.x);
  store(q.y + row, value.y);
  store(q.z + row, value.z);
}

/// Calls `work(block, lane, row)` for each register's worth of `count` rows.
template <class Work>
[[gnu::always_inline]] inline void for_each_row(std::uint32_t count, Work work) {
  for (std::uint32_t first = 0; first < count; first += block_size) {
    for_each_batch([&](int lane) { work(first / block_size, lane, first + static_cast<std::uint32_t>(lane)); });
  }
}

/// A register's worth of doubles, less `base(lane)`, as floats.
template <class Base>
[[gnu::always_inline]] inline Floats narrow(const double* values, Base base) {
  Array<float, width> lanes;
  for (int i = 0; i < width; ++i) lanes[i] = static_cast<float>(values[i] - base(i));
  return load(lanes.begin());
}

[[gnu::always_inline]] inline Vec3<Floats> read(const Vec3<double*>& v, std::uint32_t row, const Vec3d& base = {}) {
  read_ahead(v.x, row);
  read_ahead(v.y, row);
  read_ahead(v.z, row);
  return {narrow(v.x + row, [&](int) { return base.x; }), narrow(v.y + row, [&](int) { return base.y; }),
          narrow(v.z + row, [&](int) { return base.z; })};
}

/// Turns a body's principal axes of inertia into world axes.
inline Quat<Floats> principal_orientation(const BodyRun& run, std::uint32_t row) {
  const Quat<Floats> orientation = read(run.bodies.orientation, row);
  return run.has_forms ? orientation * read(run.forms.principal_axes, row) : orientation;
}

/// See `ColliderFrame::reach`.
inline Floats reach_at(const BodyRun& run, std::uint32_t row) {
  return run.has_forms ? read(run.forms.reach, row) : length(read(run.bodies.half, row));
}

inline Floats size_at(const BodyRun& run, std::uint32_t row) {
  return run.has_forms ? read(run.forms.size, row) : size_of(read(run.bodies.half, row), read(run.bodies.radius, row));
}

}  // namespace throng::detail::THRONG_TARGET
