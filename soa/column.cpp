#include "soa/column.hpp"

#include <new>

#include <sys/mman.h>
#include <unistd.h>

namespace throng::detail {
namespace {

constexpr std::align_val_t cache_line{64};

/// Returns the whole pages that have taken the advice.
std::span<std::byte> advise_pages(void* memory, std::size_t bytes, int advice) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* pages = memory;
  if (std::align(page, page, pages, bytes) == nullptr || madvise(pages, bytes / page * page, advice) != 0)
    return {static_cast<std::byte*>(memory), 0};
  return {static_cast<std::byte*>(pages), bytes / page * page};
}

}  // namespace

void FreeColumnMemory::operator()(void* memory) const noexcept { ::operator delete(memory, cache_line); }

ColumnMemory allocate_column(std::size_t bytes) { return ColumnMemory(::operator new(bytes, cache_line)); }

void release_pages(void* memory, std::size_t bytes) noexcept { advise_pages(memory, bytes, MADV_DONTNEED); }

ColumnMemory allocate_sparse(std::size_t bytes) {
  ColumnMemory memory = allocate_column(bytes);
  auto* const first = static_cast<std::byte*>(memory.get());
  advise_pages(first, bytes, MADV_NOHUGEPAGE);  // Or one value may cost 2 MiB.
  // Linux reads released pages as zeros.
  const std::span<std::byte> released = advise_pages(first, bytes, MADV_DONTNEED);
  std::fill(first, released.data(), std::byte{});
  std::fill(released.data() + released.size(), first + bytes, std::byte{});
  return memory;
}

}  // namespace throng::detail
