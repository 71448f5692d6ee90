// How each kind of C++ parameter takes its arguments from a call.
//
// An `Argument<T>` reads them as it is made, and `get` passes the value on once all have been read.
#pragma once

#include <cstddef>
#include <mutex>
#include <string_view>
#include <type_traits>
#include <vector>

#include "solver/python/bridge/call.hpp"
#include "solver/python/bridge/codec.hpp"

namespace throng::python {

template <class T>
class Argument {
 public:
  static constexpr Takes takes{.type = Value<T>::takes};

  explicit Argument(Call& call) : Argument(call.next()) {}
  T& get() { return value_; }

 private:
  explicit Argument(const Given& given) : value_(Value<T>::read(given.value, given.source)) {}

  T value_;
};

/// An object of the module, where it lies and without its lock.
template <class T>
struct Itself {
  nb::object object;
  Held<T>* held;

  Held<T>& operator*() const { return *held; }
  Held<T>* operator->() const { return held; }
};

template <class T>
struct Value<Itself<T>> {
  static std::string takes() { return record_of<T>.name; }
  static Itself<T> read(nb::handle given, const Source& source) {
    return {nb::borrow(given), &checked_instance<T>(given, source)};
  }
};

/// It is this thread's for all of the call, until the result has been copied.
template <class T>
  requires is_guarded<T>
class Argument<T> {
 public:
  static constexpr Takes takes = Argument<Itself<T>>::takes;

  explicit Argument(Call& call) : guarded_(Argument<Itself<T>>(call).get().held), turn_(guarded_->turns) {
    if constexpr (std::is_same_v<T, World>) call.note_world(guarded_->value);
  }
  T& get() { return guarded_->value; }

 private:
  Guarded<T>* guarded_;
  std::scoped_lock<Turns> turn_;
};

/// A value for each thing that a call is about.
template <class T>
struct Each : std::vector<T> {
  bool single = false;  ///< Whether the user gave one value, and no array.

  static Each read(const Column& column) {
    Each each{std::vector<T>(column.count().value_or(1)), !column.count()};
    column.read_into(bytes_of(each.data()), sizeof(T));
    return each;
  }
};

/// As a result it is an array, or one value if the user asked about one.
template <class T>
struct Value<Each<T>> {
  static std::string gives() { return "Any"; }
  static nb::object write(const Each<T>& values) {
    return values.single ? Value<T>::write(values[0]) : Value<std::vector<T>>::write(values);
  }
};

template <class T>
class Argument<Each<T>> {
 public:
  static constexpr Takes takes{.type = [] { return Column::takes(codec_of<T>); }};

  explicit Argument(Call& call) : call_(call), values_(Each<T>::read(call.next_column(codec_of<T>))) {}
  Each<T>& get() {
    if (values_.single) values_.resize(call_.count(), T(values_[0]));
    values_.single = call_.is_single();
    return values_;
  }

 private:
  const Call& call_;
  Each<T> values_;
};

/// Some members of a struct, to replace those of one that is there.
template <class T>
struct Changes : GivenMembers {
  [[nodiscard]] T applied_to(T object) const {
    apply_to(bytes_of(&object));
    return object;
  }
};

template <class T>
class Argument<Changes<T>> {
 public:
  static constexpr Takes takes{.record = &record_of<T>, .form = Form::change};

  explicit Argument(Call& call) : changes_{call.next_members()} {}
  Changes<T>& get() { return changes_; }

 private:
  Changes<T> changes_;
};

/// A struct that is given member by member.
template <class T>
struct Members : T {};

template <class T>
class Argument<Members<T>> {
 public:
  static constexpr Takes takes{.record = &record_of<T>, .form = Form::one};

  explicit Argument(Call& call) { call.next_members().apply_to(bytes_of<T>(&value_)); }
  Members<T>& get() { return value_; }

 private:
  Members<T> value_{blank<T>()};
};

/// Many such structs, of which each member is one value or N. It must be the last parameter that has several values.
template <class T>
struct Rows : std::vector<T> {};

template <class T>
class Argument<Rows<T>> {
 public:
  static constexpr Takes takes{.record = &record_of<T>, .form = Form::each};

  explicit Argument(Call& call) {
    T common = blank<T>();
    const std::vector<MemberColumn> columns = call.next_columns(bytes_of(&common), sizeof(T));
    rows_.assign(call.count(), common);
    if (rows_.empty()) return;
    for (const auto& [member, column] : columns) column.read_into(bytes_of(rows_.data()) + member->offset, sizeof(T));
  }
  Rows<T>& get() { return rows_; }

 private:
  Rows<T> rows_;
};

}  // namespace throng::python
