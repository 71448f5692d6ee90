// How much memory the system lets this process have.
#pragma once

#include <cstdint>
#include <string>

#include <throng/export.hpp>

namespace throng::detail {

THRONG_BEGIN_PRIVATE_EXPORT

/// In bytes: the least of the machine's memory with its swap, a container's limit, and the limits that `ulimit` sets.
std::uint64_t usable_memory();

/// Such as "3.7 GiB", for a message.
std::string in_binary_units(double bytes);

THRONG_END_EXPORT

}  // namespace throng::detail
