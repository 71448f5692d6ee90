// Checks of arguments, which throw an `InputError` that names the subject and the field.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <throng/error.hpp>
#include <throng/export.hpp>
#include <throng/material.hpp>
#include <throng/math.hpp>

#include "soa/body_table.hpp"

namespace throng::detail {

THRONG_BEGIN_PRIVATE_EXPORT
/// What is being checked, such as "body 3". It costs nothing until a check fails.
class Subject {
 public:
  /// `row` is the subject's place in the spans of a bulk call.
  explicit Subject(std::string_view noun, std::optional<std::size_t> number = {}, std::optional<std::size_t> row = {})
      : noun_(noun), number_(number), row_(row) {}

  [[noreturn]] void fail(const std::string& problem) const;

  /// `value` must lie from `low` to `high`. A positive `low` is reported as "positive" to those who miss it by far.
  void in_range(std::string_view field, double value, double low, double high) const {
    const bool inside = value >= low && value <= high;  // Not for NaN.
    if (!inside) [[unlikely]]
      fail_range(field, value, low, high);
  }
  void in_range(std::string_view field, const Vec3d& v, double low, double high) const {
    for (const double value : {v.x, v.y, v.z}) in_range(field, value, low, high);
  }
  void finite(std::string_view field, double value) const { in_range(field, value, -any, any); }
  void finite(std::string_view field, const Vec3d& v) const { in_range(field, v, -any, any); }

  /// Calls `check`, and puts "list[i]" before the problem that it finds.
  template <class Check>
  void entry(std::string_view list, std::size_t i, Check check) const {
    try {
      check();
    } catch (const InputError& error) {
      fail(fmt::format("{}[{}]{}", list, i, error.problem()));
    }
  }

  /// These check that it is finite and not zero, and scale it to unit length.
  [[nodiscard]] Vec3d direction(std::string_view field, const Vec3d& v) const;
  [[nodiscard]] Quatd rotation(std::string_view field, const Quatd& q) const;

 private:
  static constexpr double any = 1.7976931348623157e308;

  [[nodiscard]] Quatd unit(std::string_view field, const Quatd& q, double tolerance) const;
  [[noreturn]] void fail_range(std::string_view field, double value, double low, double high) const;

  std::string_view noun_;
  std::optional<std::size_t> number_, row_;
};
THRONG_END_EXPORT

/// The settings that a world and the solver on its own have in common.
template <class Settings>
void check_step_settings(const Settings& settings) {
  const Subject subject("settings");
  subject.in_range("gravity", settings.gravity, -1e15, 1e15);
  subject.in_range("substeps", settings.substeps, 1, 10'000);
  if (settings.restitution_threshold != follows_size) {
    subject.in_range("restitution_threshold", settings.restitution_threshold, 0, 1e30);
  }
  subject.in_range("threads", settings.threads, 0, 4096);
}

inline void check_dt(double dt) { Subject("step").in_range("dt", dt, 1e-12, 1e6); }

/// The row of a body. Throws for a stale id. `place` is the id's place in the span of a bulk call.
std::uint32_t checked_row(const BodyTable& bodies, BodyId id, std::optional<std::size_t> place = {});

/// Checks every id, and that there is one of `values` for each. Then calls `check(subject, row, value)` for each.
template <class Value, class Check>
void check_each(const BodyTable& bodies, std::span<const BodyId> ids, std::string_view name,
                std::span<const Value> values, Check check) {
  if (values.size() != ids.size()) {
    Subject(name).fail(fmt::format("there are {} for {} ids", values.size(), ids.size()));
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    check(Subject("body", ids[i].index, i), checked_row(bodies, ids[i], i), values[i]);
  }
}

}  // namespace throng::detail
