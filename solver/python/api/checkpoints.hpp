// How pickle and copy hold a world.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "solver/python/api/api.hpp"

namespace throng::python {

/// Bytes that no thread can change.
struct Bytes {
  nb::bytes object;

  static Bytes of(std::span<const std::byte> bytes) { return {nb::bytes(bytes.data(), bytes.size())}; }
  [[nodiscard]] std::span<const std::byte> span() const {
    return {static_cast<const std::byte*>(object.data()), object.size()};
  }
};

template <>
struct Value<Bytes> {
  static std::string takes() { return "bytes | bytearray | memoryview"; }
  static std::string gives() { return "bytes"; }
  static Bytes read(nb::handle given, const Source& source);
  static nb::object write(const Bytes& bytes) { return bytes.object; }
};

/// A checkpoint, and the two settings that none holds. Users store it, so later versions must read it.
struct PickledWorld {
  Bytes checkpoint;
  int threads = 0;
  Isa isa = Isa::automatic;

  static PickledWorld of(const World& world);
  /// On a CPU without its instruction set, it takes the widest.
  [[nodiscard]] World restored() const;
};

/// For `__getstate__`.
template <class T>
Dict state_of(const T& pickled) {
  return {record_of<T>.write(bytes_of(&pickled))};
}

}  // namespace throng::python
