// The fields of a checkpoint, to bytes and back: fixed widths, little-endian, no padding. The writer and the reader
// have calls of the same names, so that one function template can list a record's fields for both.
//
// A class with lasting state has a `save` and a `load`. `load` fills a new object, and throws `Error` for damage.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <throng/error.hpp>
#include <throng/math.hpp>

namespace throng::detail {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie in memory");
static_assert(sizeof(int) == 4 && sizeof(bool) == 1);

inline constexpr std::uint32_t format_version = 2;
/// A checkpoint that is not held whole moves in pieces of about so many bytes, which stay in the cache.
inline constexpr std::size_t piece_size = std::size_t{1} << 18U;

/// Calls `visit(number)` for each in a field: a number, a vector, a quaternion or an id. None of these has padding.
template <class Field, class Visit>
[[gnu::always_inline]] inline void for_each_number(Field& field, const Visit& visit) {
  if constexpr (std::is_arithmetic_v<Field>) {
    visit(field);
  } else if constexpr (requires { field.index; }) {
    visit(field.index);
    if constexpr (requires { field.generation; }) visit(field.generation);
  } else {
    if constexpr (requires { field.w; }) visit(field.w);
    visit(field.x);
    visit(field.y);
    visit(field.z);
  }
}

/// What a rollback point holds by reference beside its bytes, in the order of writing. None of it ever changes.
using SharedParts = std::vector<std::shared_ptr<const void>>;

/// Takes the bytes that ranks write together, a piece at a time. All ranks write the same, except in their own turns.
class ByteSink {
 public:
  virtual ~ByteSink() = default;

  virtual void take(std::span<const std::byte> bytes) = 0;
  /// How many of all the bytes so far are this rank's.
  [[nodiscard]] virtual std::uint64_t taken() const = 0;
  /// A count of what is still to come. The caller writes it, and then sets it to this rank's share.
  virtual std::uint64_t& next_count() = 0;

  [[nodiscard]] virtual std::size_t rank_count() const = 0;
  /// Returns whether the turn is this rank's, which must then end it.
  virtual bool begin_turn(std::size_t rank) = 0;
  virtual void end_turn() = 0;
};

class ByteWriter {
 public:
  /// Keeps the first `size` of `bytes`, and writes over the rest. Until `finish`, there may be more than was written.
  explicit ByteWriter(std::vector<std::byte>& bytes, std::size_t size = 0) : bytes_(bytes), size_(size) {}
  ByteWriter(std::vector<std::byte>& bytes, SharedParts& shared) : bytes_(bytes), size_(0), shared_(&shared) {}
  /// Call `flush` at the end.
  ByteWriter(std::vector<std::byte>& buffer, ByteSink& sink) : bytes_(buffer), size_(0), sink_(&sink) {}

  /// If so, the body table's columns are kept apart from the bytes, and parts may be shared.
  [[nodiscard]] bool for_rollback() const { return shared_ != nullptr; }
  [[nodiscard]] static std::uint32_t version() { return format_version; }
  void share(std::shared_ptr<const void> part) { shared_->push_back(std::move(part)); }

  template <class... Fields>
  void operator()(const Fields&... fields) {
    std::byte* at = extend((sizeof(Fields) + ...));
    bool finite = true;
    const auto put = [&]<class Number>(Number number) {
      if constexpr (std::floating_point<Number>) finite &= std::isfinite(number);
      std::memcpy(at, &number, sizeof number);
      at += sizeof number;
    };
    (for_each_number(fields, put), ...);
    all_finite_ &= finite;
  }

  template <class Enum>
  void choice(Enum value, Enum /*last*/) {
    (*this)(static_cast<std::uint8_t>(value));
  }

  template <class Field>
  void maybe(const std::optional<Field>& field) {
    (*this)(field.has_value());
    if (field) (*this)(*field);
  }

  void count(std::size_t items) { (*this)(std::uint64_t{items}); }

  /// Writes a count of what is still to come, which `write()` writes and returns. Each rank counts its own turns.
  template <class Write>
  void counted(Write write) {
    const std::size_t at = size_;
    std::uint64_t* const foreseen = sink_ == nullptr ? nullptr : &sink_->next_count();
    count(foreseen == nullptr ? 0 : *foreseen);
    const std::uint64_t items = write();
    if (foreseen == nullptr) {
      overwrite(at, items);
    } else {
      *foreseen = items;
    }
  }

  /// The same for a count of bytes.
  template <class Write>
  void measured(Write write) {
    counted([&] {
      const std::uint64_t start = position();
      write();
      return position() - start;
    });
  }

  /// Only this rank calls `write()`, which must not wait for the others. A process on its own has every turn.
  template <class Write>
  void in_turn_of(std::size_t rank, Write write) {
    flush();
    if (sink_ != nullptr && !sink_->begin_turn(rank)) return;
    write();
    flush();
    if (sink_ != nullptr) sink_->end_turn();
  }

  /// Each rank calls `write()`, one after another.
  template <class Write>
  void in_turns(Write write) {
    for (std::size_t rank = 0; rank < (sink_ == nullptr ? 1 : sink_->rank_count()); ++rank) in_turn_of(rank, write);
  }

  template <class Fields>
  void list(const Fields& fields) {
    count(fields.size());
    for (const auto& field : fields) (*this)(field);
  }

  void text(std::string_view letters) {
    count(letters.size());
    raw(letters);
  }

  void raw(std::string_view letters) { std::ranges::copy(std::as_bytes(std::span(letters)), extend(letters.size())); }
  void overwrite(std::size_t at, std::uint64_t number) { std::memcpy(&bytes_[at], &number, sizeof number); }

  [[nodiscard]] std::span<const std::byte> written() const { return std::span(bytes_).first(size_); }
  [[nodiscard]] bool all_finite() const { return all_finite_; }
  void finish() { bytes_.resize(size_); }
  void flush() {
    if (sink_ != nullptr && size_ > 0) sink_->take(std::span(bytes_).first(std::exchange(size_, 0)));
  }

 private:
  std::uint64_t position() {
    flush();
    return sink_ == nullptr ? size_ : sink_->taken();
  }

  [[gnu::noinline]] void make_room(std::size_t count) {
    if (size_ >= piece_size) flush();
    // In small strides, because a vector clears what it gains.
    if (count > bytes_.size() - size_) bytes_.resize(size_ + count + std::min<std::size_t>(size_, 1U << 16U));
  }

  std::byte* extend(std::size_t count) {
    if (count > bytes_.size() - size_) [[unlikely]]
      make_room(count);
    size_ += count;
    return bytes_.data() + size_ - count;
  }

  std::vector<std::byte>& bytes_;
  std::size_t size_;
  SharedParts* shared_ = nullptr;
  ByteSink* sink_ = nullptr;
  bool all_finite_ = true;
};

/// Bytes that need not all be in memory at once.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// At least `least` bytes from `first` on, which must exist. They are valid until the next call.
  virtual std::span<const std::byte> view(std::uint64_t first, std::size_t least) = 0;
};

/// Throws `Error` rather than read past the end, or return a number that is not finite.
class ByteReader {
 public:
  explicit ByteReader(std::span<const std::byte> bytes, std::uint32_t version = 0) : rest_(bytes), version_(version) {}
  ByteReader(std::span<const std::byte> bytes, std::uint32_t version, const SharedParts& shared)
      : rest_(bytes), version_(version), shared_(&shared) {}
  /// Meanwhile, nothing else may use the source. A span that it returns is valid until it reads on.
  ByteReader(ByteSource& source, std::uint64_t first, std::uint64_t size, std::uint32_t version)
      : version_(version), source_(&source), end_(first + size), unseen_(size) {}

  [[nodiscard]] bool for_rollback() const { return shared_ != nullptr; }
  template <class Part>
  std::shared_ptr<const Part> next_shared() {
    return std::static_pointer_cast<const Part>(shared_->at(shared_taken_++));
  }

  /// Of the format that the bytes were written in.
  [[nodiscard]] std::uint32_t version() const { return version_; }

  static void require(bool holds, const char* problem) {
    if (!holds) [[unlikely]]
      fail(problem);
  }

  template <class... Fields>
  void operator()(Fields&... fields) {
    const std::byte* at = raw((sizeof(Fields) + ...)).data();
    bool valid = true;
    const auto get = [&]<class Number>(Number& number) {
      if constexpr (std::same_as<Number, bool>) {
        valid &= *at <= std::byte{1};
        number = *at != std::byte{0};
      } else {
        std::memcpy(&number, at, sizeof number);
      }
      if constexpr (std::floating_point<Number>) valid &= std::isfinite(number);
      at += sizeof number;
    };
    (for_each_number(fields, get), ...);
    require(valid, "a number is not finite, or a flag is not 0 or 1");
  }

  template <class Field>
  Field next() {
    Field field{};
    (*this)(field);
    return field;
  }

  template <class Enum>
  void choice(Enum& value, Enum last) {
    const auto number = next<std::uint8_t>();
    require(number <= static_cast<std::uint8_t>(last), "a choice is unknown");
    value = static_cast<Enum>(number);
  }

  template <class Field>
  void maybe(std::optional<Field>& field) {
    field.reset();
    if (next<bool>()) field = next<Field>();
  }

  /// Of items that take at least `least_bytes` each. So no count can ask for much more memory than the bytes have.
  std::size_t count(std::size_t least_bytes, std::size_t most = SIZE_MAX) {
    const auto items = next<std::uint64_t>();
    require(items <= std::min<std::uint64_t>(most, remaining() / least_bytes), "a count is too large");
    return items;
  }

  std::uint32_t index_below(std::size_t end) {
    const auto index = next<std::uint32_t>();
    require(index < end, "an index is too large");
    return index;
  }

  template <class Fields>
  void list(Fields& fields) {
    fields.resize(count(sizeof(*fields.data())));
    for (auto& field : fields) (*this)(field);
  }

  void text(std::string& letters) {
    const std::span<const std::byte> bytes = measured();
    letters.assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }

  std::span<const std::byte> measured() { return raw(count(1)); }

  std::span<const std::byte> raw(std::size_t size) {
    if (size > rest_.size()) [[unlikely]]
      fetch(size);
    const std::span<const std::byte> taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  void skip(std::uint64_t size) {
    require(size <= remaining(), "it ends too soon");
    const std::size_t at_hand = std::min<std::uint64_t>(size, rest_.size());
    rest_ = rest_.subspan(at_hand);
    unseen_ -= size - at_hand;
  }

  [[nodiscard]] std::uint64_t remaining() const { return rest_.size() + unseen_; }
  [[nodiscard]] bool at_end() const { return remaining() == 0; }
  void finish() const { require(at_end(), "it has bytes left over"); }

 private:
  [[noreturn, gnu::noinline]] static void fail(const char* problem) { throw Error(problem); }

  [[gnu::noinline]] void fetch(std::size_t size) {
    const std::uint64_t all = remaining();
    if (source_ == nullptr || size > all) fail("it ends too soon");
    const std::span<const std::byte> seen = source_->view(end_ - all, size);
    rest_ = seen.first(std::min<std::uint64_t>(seen.size(), all));
    unseen_ = all - rest_.size();
  }

  std::span<const std::byte> rest_;
  std::uint32_t version_;
  const SharedParts* shared_ = nullptr;
  std::size_t shared_taken_ = 0;
  ByteSource* source_ = nullptr;
  std::uint64_t end_ = 0, unseen_ = 0;  ///< Where in the source it ends, and how much of it lies beyond `rest_`.
};

}  // namespace throng::detail
