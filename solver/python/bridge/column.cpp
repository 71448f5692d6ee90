#include "solver/python/bridge/column.hpp"

#include "solver/python/bridge/values.hpp"

namespace throng::python {
namespace {

/// A generator is not looked through, since it could not be read afterwards.
bool holds_any(nb::handle given, const Source& source, bool (*is_such)(nb::handle)) {
  if (!nb::isinstance<nb::sequence>(given)) return false;
  for (const nb::handle item : several(given, source)) {
    if (is_such(item)) return true;
  }
  return false;
}

/// Whether some of its values are names or None.
bool holds_words(nb::handle given, const Source& source) {
  if (nb::hasattr(given, "__array__")) {
    if (const char kind = kind_of(numpy().attr("asarray")(given)); kind != 'O') return !is_numeric(kind);
  }
  return holds_any(given, source, [](nb::handle item) { return item.is_none() || nb::isinstance<nb::str>(item); });
}

}  // namespace

Column::Column(nb::handle given, const Source& source, const Codec& codec)
    : source_(source), codec_(&codec), given_(nb::borrow(given)) {
  if (!holds_several(given) || (codec.is_list && !holds_any(given, source, holds_several))) return;
  if (codec.width > 0 && !(codec.admits_words && holds_words(given, source))) {
    count_ = count_rows(numbers_.emplace(given, source).extents(), codec.width, true, true, source);
  } else {
    given_ = several(given, source);
    count_ = nb::len(given_);
  }
}

std::string Column::takes(const Codec& codec) {
  if (codec.admits_words) return "ArrayLike | Sequence[Any] | None";
  return codec.width > 0 ? "ArrayLike" : fmt::format("{0} | Sequence[{0}]", codec.takes());
}

void Column::read_into(std::byte* first, std::size_t stride) const {
  if (numbers_) {
    codec_->unpack(*numbers_, {first, stride, count_.value_or(1)});
  } else if (!count_) {
    codec_->read(given_, source_, first);
  } else {
    for (std::size_t i = 0; i < *count_; ++i) codec_->read(given_[i], source_.entry(i), first + i * stride);
  }
}

}  // namespace throng::python
