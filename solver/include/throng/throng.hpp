// Everything in throng::throng.
#pragma once

#include <string_view>

#include <throng/contact_solver.hpp>
#include <throng/export.hpp>
#include <throng/kernels.hpp>
#include <throng/step_all.hpp>
#include <throng/stress.hpp>
#include <throng/world.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// The library's version, as "major.minor.patch".
[[nodiscard]] std::string_view version();

THRONG_END_EXPORT

}  // namespace throng
