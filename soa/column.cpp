#include "soa/column.hpp"

#include <new>

#include <sys/mman.h>
#include <unistd.h>

namespace throng::detail {
namespace {

constexpr std::align_val_t cache_line{64};

/// Returns the whole pages that it has released. Linux then reads them as zeros.
std::span<std::byte> release_whole_pages(void* memory, std::size_t bytes) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* pages = memory;
  if (std::align(page, page, pages, bytes) == nullptr || madvise(pages, bytes / page * page, MADV_DONTNEED) != 0)
    return {static_cast<std::byte*>(memory), 0};
  return {static_cast<std::byte*>(pages), bytes / page * page};
}

}  // namespace

void FreeColumnMemory::operator()(void* memory) const noexcept { ::operator delete(memory, cache_line); }

ColumnMemory allocate_column(std::size_t bytes) { return ColumnMemory(::operator new(bytes, cache_line)); }

void release_pages(void* memory, std::size_t bytes) noexcept { release_whole_pages(memory, bytes); }

void wipe_pages(void* memory, std::size_t bytes) noexcept {
  auto* const first = static_cast<std::byte*>(memory);
  const std::span<std::byte> released = release_whole_pages(memory, bytes);
  std::fill(first, released.data(), std::byte{});
  std::fill(released.data() + released.size(), first + bytes, std::byte{});
}

}  // namespace throng::detail
