// Lists a struct's members, and makes a Python class of it.
#pragma once

#include <cstddef>
#include <string_view>

#include "solver/python/bridge/classes.hpp"

namespace throng::python {

/// All of `Struct` that does not depend on its type.
class MemberList {
 public:
  /// Its default is the value that it has.
  template <class V>
  void member(const char* name, const V& value, const char* doc) {
    add(name, doc, bytes_of(&value), codec_of<V>, true);
  }

  /// One that has no default.
  template <class V>
  void needed(const char* name, const V& value, const char* doc = "") {
    add(name, doc, bytes_of(&value), codec_of<V>, false);
  }

  /// One that only tables show. The call that makes them says what it is.
  template <class V>
  void column(const char* name, const V& value) {
    needed(name, value);
  }

  /// Lists the members of a struct within this one as its own, but for the names in `left_out`.
  template <class Inner>
  void include(const Inner& inner, std::string_view left_out = "") {
    add_all(record_of<Inner>, bytes_of(&inner), left_out);
  }

  /// The later members can be given only by name.
  void keywords() { keyword_only_ = true; }

 protected:
  MemberList(Record& record, const std::byte* object) : record_(record), object_(object) {}

  /// Gives the class its initialiser, properties, `replace`, `as_dict`, `repr`, equality, hash and state.
  void add_methods(const Class& type, const nb::object& blank, const char* doc) const;

 private:
  void add(const char* name, const char* doc, const std::byte* value, const Codec& codec, bool has_default);
  void add_all(const Record& inner, const std::byte* place, std::string_view left_out);

  Record& record_;
  const std::byte* object_;
  bool keyword_only_ = false;
};

/// As in `sphere.member("radius", sphere.it.radius, "In m.")`.
template <class T>
class Struct : public MemberList {
 public:
  Struct() : MemberList(record_of<T>, bytes_of(&it)) {}

  /// Makes it a class too, whose objects never change.
  void publish(nb::handle module, const char* name, const char* doc) const {
    const Class type = Class::make<T>(module, name, doc);
    add_methods(type, Value<T>::write(it), doc);
  }

  const T it = blank<T>();
};

}  // namespace throng::python
