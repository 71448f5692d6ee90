// A growable array that starts on a cache line and leaves new items uninitialised.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "core/assert.hpp"

namespace throng::detail {

struct FreeColumnMemory {
  void operator()(void* memory) const noexcept;
};
using ColumnMemory = std::unique_ptr<void, FreeColumnMemory>;

/// Throws `std::bad_alloc`.
ColumnMemory allocate_column(std::size_t bytes);
/// The same for an array of which only parts will be used. It is all zeros, and takes no memory until it is written.
ColumnMemory allocate_sparse(std::size_t bytes);

/// Lets the system have the pages of memory that is about to be freed. All tiles outgrow their columns at about the
/// same time, so the heap would find no use for them.
void release_pages(void* memory, std::size_t bytes) noexcept;

/// It never gives memory back, so a column that is refilled in every step soon stops allocating.
template <class T>
class Column {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] T* end() { return data() + size_; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size_; }
  [[nodiscard]] std::span<const T> first(std::size_t count) const {
    THRONG_ASSERT(count <= size_);
    return {data(), count};
  }
  // AddressSanitizer sees nothing wrong with an index between the size and the capacity.
  T& operator[](std::size_t i) {
    THRONG_ASSERT(i < size_);
    return data()[i];
  }
  const T& operator[](std::size_t i) const {
    THRONG_ASSERT(i < size_);
    return data()[i];
  }

  void reserve(std::size_t count) {
    if (count > capacity_) [[unlikely]]
      grow(count);
  }

  void resize(std::size_t count) {
    reserve(count);
    size_ = count;
  }

  /// Sets the new items to `value`.
  void resize(std::size_t count, const T& value) {
    reserve(count);
    if (count > size_) std::fill(end(), begin() + count, value);
    size_ = count;
  }

  void assign(std::size_t count, const T& value) {
    clear();
    resize(count, value);
  }

  void push_back(const T& item) {
    reserve(size_ + 1);
    data()[size_++] = item;
  }

  void clear() { size_ = 0; }

  // A *sparse* column has values only before `head`, and from `first` up to `end`. The other pages take no memory.

  /// If it moves, all other items become zeros.
  void resize_sparse(std::size_t count, std::size_t head, std::size_t first, std::size_t end) {
    if (count > capacity_) grow_sparse(count + count / 2, head, first, end);
    size_ = count;
  }

  /// The others keep their values, or become zeros.
  void release_all_but(std::size_t head, std::size_t first, std::size_t end) {
    for (const auto& [from, until] : {std::pair(head, first), std::pair(std::max(head, end), capacity_)}) {
      if (from < std::min(until, capacity_))
        release_pages(byte_of(memory_, from), (std::min(until, capacity_) - from) * item_size);
    }
  }

  /// Lets the smaller of the two hold as much as the larger can.
  void share_room(Column& other) {
    if (capacity_ < other.capacity_) reallocate(other.capacity_);
    if (other.capacity_ < capacity_) other.reallocate(capacity_);
  }

 private:
  static constexpr std::size_t item_size = sizeof(T);  // NOLINT(bugprone-sizeof-expression): items may be pointers.

  static std::byte* byte_of(const ColumnMemory& memory, std::size_t item) {
    return static_cast<std::byte*>(memory.get()) + item * item_size;
  }

  [[gnu::noinline]] void grow(std::size_t count) {
    // Room beyond the request, so that a size that wavers does not allocate again. Pages cost nothing until used.
    reallocate(std::max(count + count / 4, capacity_ * (capacity_ * item_size < (1U << 19U) ? 4 : 2)));
  }

  [[gnu::noinline]] void reallocate(std::size_t capacity) {
    ColumnMemory memory = allocate_column(capacity * item_size);
    if (size_ > 0) std::memcpy(memory.get(), memory_.get(), size_ * item_size);
    adopt(std::move(memory), capacity);
  }

  [[gnu::noinline]] void grow_sparse(std::size_t capacity, std::size_t head, std::size_t first, std::size_t end) {
    ColumnMemory memory = allocate_sparse(capacity * item_size);
    for (const auto& [from, until] : {std::pair(std::size_t{0}, head), std::pair(first, end)}) {
      if (from < size_)
        std::memcpy(byte_of(memory, from), byte_of(memory_, from), (std::min(until, size_) - from) * item_size);
    }
    adopt(std::move(memory), capacity);
  }

  void adopt(ColumnMemory memory, std::size_t capacity) {
    release_pages(memory_.get(), capacity_ * item_size);
    memory_ = std::move(memory);
    capacity_ = capacity;
  }

  ColumnMemory memory_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace throng::detail
