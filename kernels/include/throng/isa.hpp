// The instruction sets that the kernels are built for. All give the same bits; they differ only in speed.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <throng/export.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

enum class Isa : std::uint8_t {
  automatic,  ///< The widest that this CPU runs.
  scalar,
  sse2,
  avx2,
  avx512,
  neon,
};

/// The instruction sets that this binary can run on this CPU, from scalar to the widest.
[[nodiscard]] std::span<const Isa> available_isas();

/// "auto", "scalar", "sse2", "avx2", "avx512" or "neon".
[[nodiscard]] std::string_view to_string(Isa isa);

THRONG_END_EXPORT

}  // namespace throng
