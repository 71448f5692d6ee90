#include "solver/python/bridge/structs.hpp"

#include <fmt/ranges.h>

namespace throng::python {
namespace {

std::byte* bytes_in(nb::handle object) { return nb::inst_ptr<std::byte>(object); }

nb::object copy_of(nb::handle object) {
  nb::object copy = nb::inst_alloc(object.type());
  nb::inst_copy(copy, object);
  return copy;
}

std::string repr_of_record(const Record& record, const std::byte* object) {
  std::vector<std::string> words;
  words.reserve(record.members.size());
  for (const Member& member : record.members) {
    words.push_back(member.name + "=" + repr_of(member.codec->write(object + member.offset)));
  }
  return fmt::format("{}({})", record.name, fmt::join(words, ", "));
}

/// Makes the methods of one record's class.
class RecordMethods {
 public:
  using Body = std::function<nb::object(nb::handle self, Call& call)>;
  /// What follows `self`.
  struct Rest {
    const char* spelling;
    Takes takes;
  };

  RecordMethods(nb::handle type, const Record& record) : type_(type), record_(record) {}

  [[nodiscard]] Function method(const std::string& name, const std::string& result, std::optional<Rest> rest,
                                const Body& body) const {
    return function(name, result, rest, [type = type_, &record = record_, body](Call& call) {
      const Given self = call.next();
      if (!is_finished(self.value, type)) self.source.fail("must be a finished " + record.name);
      return body(self.value, call);
    });
  }

  void def(const char* name, const std::string& result, std::optional<Rest> rest, const char* doc,
           const Body& body) const {
    add_function(type_, name, Role::method, method(name, result, rest, body), doc);
  }

  /// `fill` sets the members of a copy of `blank`.
  void init(const char* name, Rest rest, const char* doc, const nb::object& blank,
            void (*fill)(const Record&, Call&, std::byte*)) const {
    const auto body = [type = type_, &record = record_, blank, fill](Call& call) {
      const nb::handle self = call.next().value;
      const nb::object value = copy_of(blank);
      fill(record, call, bytes_in(value));
      check_unfinished(self, type, record.name);
      nb::inst_move(self, value);
      return nb::none();
    };
    add_function(type_, name, Role::initialiser, function(record_.name, "None", rest, body), doc);
  }

 private:
  static Function function(const std::string& name, const std::string& result, std::optional<Rest> rest,
                           std::function<nb::object(Call&)> body) {
    Function made{{name}, result, std::move(body)};
    made.signature.add("self", {.type = Value<void>::gives});
    if (rest) made.signature.add(rest->spelling, rest->takes);
    return made;
  }

  nb::handle type_;
  const Record& record_;
};

}  // namespace

void MemberList::add(const char* name, const char* doc, const std::byte* value, const Codec& codec, bool has_default) {
  Member member{name, doc, static_cast<std::size_t>(value - object_), &codec, {}, keyword_only_};
  if (has_default) {
    const nb::object fallback = codec.write(value);
    member.fallback = nb::inst_check(fallback) ? "..." : repr_of(fallback);
  }
  record_.members.push_back(member);
}

void MemberList::add_all(const Record& inner, const std::byte* place, std::string_view left_out) {
  for (Member member : inner.members) {
    member.offset += static_cast<std::size_t>(place - object_);
    member.keyword_only |= keyword_only_;
    if (!is_listed(member.name, left_out)) record_.members.push_back(member);
  }
}

void MemberList::add_methods(const Class& type, const nb::object& blank, const char* doc) const {
  const Record& record = record_;
  const RecordMethods methods(type.type(), record);
  methods.init("__init__", {members, {.record = &record}}, doc, blank,
               [](const Record&, Call& call, std::byte* value) { call.next_members().apply_to(value); });
  for (const Member& member : record.members) {
    const auto get = [member](nb::handle self, Call&) { return member.codec->write(bytes_in(self) + member.offset); };
    add_property(type.type(), member.name.c_str(), methods.method(member.name, member.codec->gives(), {}, get), nullptr,
                 member.doc);
  }
  methods.def("replace", record.name, {{members, {.record = &record, .form = Form::change}}},
              "A copy in which these differ.", [](nb::handle self, Call& call) {
                nb::object copy = copy_of(self);
                call.next_members().apply_to(bytes_in(copy));
                return copy;
              });

  const auto as_dict = [&record](nb::handle self, Call&) { return record.write(bytes_in(self)); };
  methods.def("as_dict", Value<Dict>::gives(), {}, "The members by name, such as a call takes with **.", as_dict);
  methods.def("__getstate__", Value<Dict>::gives(), {}, Class::pickle_doc, as_dict);
  methods.init("__setstate__", {"state", Argument<Dict>::takes}, Class::pickle_doc, blank,
               [](const Record& its, Call& call, std::byte* value) {
                 const Given state = call.next();
                 its.read(state.value, state.source, value);
               });
  type.add_reduce();

  methods.def("__repr__", "str", {}, "As it would be typed.",
              [&record](nb::handle self, Call&) { return write_text(repr_of_record(record, bytes_in(self))); });
  methods.def("__hash__", "int", {}, "Of the members.", [as_dict](nb::handle self, Call& call) {
    return nb::int_(nb::hash(nb::tuple(as_dict(self, call).values())));
  });
  methods.def("__eq__", "bool", {{"other", Argument<Object<"object">>::takes}}, "Whether all members are equal.",
              [as_dict](nb::handle self, Call& call) -> nb::object {
                const nb::handle other = call.next().value;
                if (!is_finished(other, self.type())) return nb::not_implemented();
                return nb::bool_(as_dict(self, call).equal(as_dict(other, call)));
              });
}

}  // namespace throng::python
