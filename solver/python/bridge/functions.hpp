// Makes Python functions of C++ lambdas. The types of a lambda's parameters say how its arguments are read and locked.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <type_traits>

#include "solver/python/bridge/arguments.hpp"

namespace throng::python {

/// One for each of a lambda's parameters, but for a method's first. `Signature::add` says how they are written.
using Spellings = std::initializer_list<const char*>;

/// A C++ function, without its type.
struct Callable {
  using Pointer = void (*)();

  Pointer pointer;
  std::span<const Takes> parameters;
  std::string (*result)();
  /// Puts the result into `unfinished` if that is not null, as an `__init__` must.
  nb::object (*invoke)(Pointer pointer, Call& call, nb::handle unfinished);
};

template <class Parameter>
using ArgumentFor = Argument<std::remove_cvref_t<Parameter>>;

/// A call, made by a constructor, since only braces take arguments from left to right.
template <class Result, class... Parameters>
struct Invocation {
  static constexpr std::array<Takes, sizeof...(Parameters)> parameters{ArgumentFor<Parameters>::takes...};

  Invocation(Result (*function)(Parameters...), [[maybe_unused]] nb::handle unfinished,
             ArgumentFor<Parameters>&&... arguments) {
    if constexpr (std::is_void_v<Result>) {
      function(arguments.get()...);
    } else if constexpr (requires { Value<Result>::finish; }) {
      result = Value<Result>::finish(unfinished, function(arguments.get()...));
    } else {
      result = Value<Result>::write(function(arguments.get()...));
    }
  }

  static nb::object invoke(Callable::Pointer pointer, [[maybe_unused]] Call& call, nb::handle unfinished) {
    const auto function = reinterpret_cast<Result (*)(Parameters...)>(pointer);
    return Invocation{function, unfinished, ArgumentFor<Parameters>(call)...}.result;
  }

  nb::object result = nb::none();
};

template <class Result, class... Parameters>
Callable callable(Result (*function)(Parameters...)) {
  using Its = Invocation<Result, Parameters...>;
  return {reinterpret_cast<Callable::Pointer>(function), Its::parameters, Value<Result>::gives, Its::invoke};
}

struct Function {
  Signature signature;
  std::string result;  ///< Its type in the stub.
  std::function<nb::object(Call&)> body;
};

enum class Role : std::uint8_t {
  function,    ///< Of a module, or a static one of a class.
  method,      ///< Its first parameter is `self`.
  initialiser  ///< Its result becomes `self`.
};

Function function_of(const std::string& name, Role role, Spellings spellings, const Callable& callable);
void add_function(nb::handle scope, const char* name, Role role, const Function& function, const std::string& doc);
void add_callable(nb::handle scope, const char* name, Role role, Spellings spellings, const char* doc,
                  const Callable& callable);
/// `setter` may be null.
void add_property(nb::handle type, const char* name, const Function& getter, const Function* setter,
                  const std::string& doc);

template <class Lambda>
void def(nb::handle scope, const char* name, Spellings spellings, const char* doc, Lambda lambda) {
  add_callable(scope, name, Role::function, spellings, doc, callable(+lambda));
}

}  // namespace throng::python
