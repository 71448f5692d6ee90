#include "soa/column.hpp"

#include <new>

#include <sys/mman.h>
#include <unistd.h>

namespace throng::detail {
namespace {

constexpr std::align_val_t cache_line{64};

}  // namespace

void FreeColumnMemory::operator()(void* memory) const noexcept { ::operator delete(memory, cache_line); }

ColumnMemory allocate_column(std::size_t bytes) { return ColumnMemory(::operator new(bytes, cache_line)); }

void release_pages(void* memory, std::size_t bytes) noexcept {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page, page, memory, bytes) != nullptr) madvise(memory, bytes / page * page, MADV_DONTNEED);
}

}  // namespace throng::detail
