#include "solver/python/bridge/functions.hpp"

#include <stdexcept>

namespace throng::python {
namespace {

auto body_of_method(const Function& function) {
  return [function](nb::handle self, const nb::args& positional, const nb::kwargs& keywords) {
    Call call(function.signature, self, positional, keywords);
    return function.body(call);
  };
}

/// A method that is in no class yet.
nb::object accessor(const char* name, const Function& function, const std::string& doc) {
  const std::string text = function.signature.text(name, function.result);
  return nb::cpp_function(body_of_method(function), nb::name(name), nb::is_method(), nb::sig(text.c_str()),
                          doc.c_str());
}

}  // namespace

Function function_of(const std::string& name, Role role, Spellings spellings, const Callable& callable) {
  Signature signature{name};
  std::span<const Takes> parameters = callable.parameters;
  if (role != Role::function) signature.add("self", {.type = Value<void>::gives});
  if (role == Role::method) parameters = parameters.subspan(1);
  if (spellings.size() != parameters.size()) throw std::logic_error(name + " needs a name for each parameter");
  for (std::size_t i = 0; i < parameters.size(); ++i) signature.add(spellings.begin()[i], parameters[i]);

  if (role != Role::initialiser) {
    return {signature, callable.result(),
            [callable](Call& call) { return callable.invoke(callable.pointer, call, {}); }};
  }
  return {signature, "None", [callable](Call& call) {
            callable.invoke(callable.pointer, call, call.next().value);
            return nb::none();
          }};
}

void add_function(nb::handle scope, const char* name, Role role, const Function& function, const std::string& doc) {
  const std::string text = function.signature.text(name, function.result);
  const std::string docstring = function.signature.docstring(doc);
  if (role != Role::function) {
    nb::cpp_function_def(body_of_method(function), nb::scope(scope), nb::name(name), nb::is_method(),
                         nb::sig(text.c_str()), docstring.c_str());
    return;
  }
  nb::cpp_function_def(
      [body = body_of_method(function)](const nb::args& positional, const nb::kwargs& keywords) {
        return body({}, positional, keywords);
      },
      nb::scope(scope), nb::name(name), nb::sig(text.c_str()), docstring.c_str());
}

void add_callable(nb::handle scope, const char* name, Role role, Spellings spellings, const char* doc,
                  const Callable& callable) {
  const std::string subject = role == Role::initialiser ? callable.result() : name;
  add_function(scope, name, role, function_of(subject, role, spellings, callable), doc);
}

void add_property(nb::handle type, const char* name, const Function& getter, const Function* setter,
                  const std::string& doc) {
  const nb::object set = setter != nullptr ? accessor(name, *setter, "") : nb::none();
  type.attr(name) = nb::builtins()["property"](accessor(name, getter, doc), set, nb::none(), doc.c_str());
}

}  // namespace throng::python
