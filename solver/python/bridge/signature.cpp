#include "solver/python/bridge/signature.hpp"

#include <utility>

#include <fmt/ranges.h>
#include <nanobind/eval.h>

#include "solver/python/bridge/column.hpp"

namespace throng::python {
namespace {

Parameter parameter_spelled(std::string_view spelling, const std::string& type) {
  constexpr std::string_view star = "*, ";
  const bool keyword_only = spelling.starts_with(star);
  if (keyword_only) spelling.remove_prefix(star.size());
  const std::size_t sign = spelling.find('=');
  Parameter parameter{.name = std::string(spelling.substr(0, sign)), .type = type, .keyword_only = keyword_only};
  if (sign != std::string_view::npos) {
    parameter.fallback = spelling.substr(sign + 1);
    parameter.value = nb::eval(nb::str(parameter.fallback->c_str()), nb::dict());
  }
  return parameter;
}

Parameter parameter_for(const Member& member, Form form) {
  return {.name = member.name,
          .type = form == Form::each ? Column::takes(*member.codec) : member.codec->takes(),
          .fallback = form == Form::change ? "..." : member.fallback,
          .keyword_only = member.keyword_only || form == Form::change,
          .member = member};
}

}  // namespace

void Signature::add(std::string_view spelling, const Takes& takes) {
  const auto append = [&](Parameter parameter) {
    parameter.keyword_only |= !parameters.empty() && parameters.back().keyword_only;
    parameters.push_back(std::move(parameter));
  };
  if (takes.record == nullptr) {
    append(parameter_spelled(spelling, takes.type()));
  } else {
    for (const Member& member : takes.record->members) {
      if (!is_listed(member.name, spelling)) append(parameter_for(member, takes.form));
    }
  }
  ends.push_back(parameters.size());
}

std::string Signature::text(std::string_view python_name, std::string_view result) const {
  std::vector<std::string> words;
  bool starred = false;
  for (const Parameter& parameter : parameters) {
    if (parameter.keyword_only && !std::exchange(starred, true)) words.emplace_back("*");
    words.push_back(parameter.name == "self" ? "self" : parameter.name + ": " + parameter.type);
    if (parameter.fallback) words.back() += " = " + *parameter.fallback;
  }
  return fmt::format("def {}({}) -> {}", python_name, fmt::join(words, ", "), result);
}

std::string Signature::docstring(std::string_view summary) const {
  std::string lines;
  for (const Parameter& parameter : parameters) {
    if (parameter.member) lines += fmt::format("\n    {}: {}", parameter.name, parameter.member->doc);
  }
  return lines.empty() ? std::string(summary) : fmt::format("{}\n\nArgs:{}", summary, lines);
}

}  // namespace throng::python
