// Makes Python classes of C++ classes.
#pragma once

#include "solver/python/bridge/functions.hpp"

namespace throng::python {

/// Adds to a class of the module.
class Class {
 public:
  /// A new one.
  template <class T>
  static Class make(nb::handle module, const char* name, const char* doc) {
    record_of<T>.name = name;
    return Class(nb::class_<Held<T>>(module, name, doc, nb::is_final(), nb::is_weak_referenceable()));
  }

  /// One that is there.
  template <class T>
  static Class of() {
    return Class(nb::type<Held<T>>());
  }

  [[nodiscard]] nb::handle type() const { return type_; }

  /// `make` returns the new object's value.
  template <class Lambda>
  void init(Spellings spellings, const char* doc, Lambda make) const {
    add_callable(type_, "__init__", Role::initialiser, spellings, doc, callable(+make));
  }

  template <class Lambda>
  void def(const char* name, Spellings spellings, const char* doc, Lambda lambda) const {
    add_callable(type_, name, Role::method, spellings, doc, callable(+lambda));
  }

  template <class Getter>
  void property(const char* name, const char* doc, Getter get) const {
    add_accessors(name, doc, callable(+get), {});
  }

  template <class Getter, class Setter>
  void property(const char* name, const char* doc, Getter get, Setter set) const {
    add_accessors(name, doc, callable(+get), callable(+set));
  }

  /// `load` makes a new object's value of what `save` returned.
  template <class Save, class Load>
  void pickle(Save save, Load load) const {
    def("__getstate__", {}, pickle_doc, save);
    add_callable(type_, "__setstate__", Role::initialiser, {"state"}, pickle_doc, callable(+load));
    add_reduce();
  }

  /// Lets `pickle` and `copy` make a new object, and give its `__setstate__` what `__getstate__` gave.
  void add_reduce() const;

  static constexpr const char* pickle_doc = "For pickle and copy.";

 private:
  explicit Class(nb::handle type) : type_(type) {}

  void add_accessors(const char* name, const char* doc, const Callable& get, const std::optional<Callable>& set) const;

  nb::handle type_;
};

}  // namespace throng::python
