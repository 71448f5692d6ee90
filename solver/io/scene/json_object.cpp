#include "solver/io/scene/json_object.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <functional>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/tuning/geometry.hpp"
#include "solver/io/names.hpp"

namespace throng::io {
namespace {

using Json = nlohmann::json;

std::string describe(const Json& value) {
  if (value.is_string()) return in_quotes(value.get_ref<const std::string&>());
  if (value.is_object()) return "an object";
  const std::string text = value.dump();
  return text.size() <= detail::tuning::longest_quote ? text : fmt::format("a list of {}", value.size());
}

std::string mismatch(std::string_view key, std::string_view must_be, const Json& value) {
  return fmt::format("{} must be {}, not {}", key, must_be, describe(value));
}

template <class Integer>
bool is_whole(const Json& value) {
  if (!value.is_number()) return false;
  const auto number = value.get<double>();
  return number == std::floor(number) && number >= std::numeric_limits<Integer>::min() &&
         number <= std::numeric_limits<Integer>::max();
}

template <std::size_t Count>
bool is_numbers(const Json& value) {
  return value.is_array() && value.size() == Count &&
         std::ranges::all_of(value.get_ref<const Json::array_t&>(), &Json::is_number);
}

using Triple = std::array<std::uint32_t, 3>;

bool is_triple(const Json& value) {
  return is_numbers<3>(value) && std::ranges::all_of(value.get_ref<const Json::array_t&>(), is_whole<std::uint32_t>);
}

bool is_large_whole(const Json& value) { return value.is_number_unsigned() || is_whole<std::uint32_t>(value); }

bool is_reference(const Json& value) { return value.is_string() || is_whole<std::uint32_t>(value); }
bool is_bound(const Json& value) { return value.is_number() || value.is_null(); }

template <bool (*Fits)(const Json&)>
bool is_two(const Json& value) {
  return value.is_array() && value.size() == 2 && Fits(value[0]) && Fits(value[1]);
}

/// What a value must be, to be read as a `T`: in words, and as a test.
template <class T>
constexpr auto form_of() {
  if constexpr (std::same_as<T, bool>) return std::pair{"true or false", &Json::is_boolean};
  if constexpr (std::same_as<T, int>) return std::pair{"a whole number within 32 bits", &is_whole<int>};
  if constexpr (std::same_as<T, std::uint32_t>) return std::pair{"a whole number from 0 to 4294967295", &is_whole<T>};
  if constexpr (std::same_as<T, std::uint64_t>)
    return std::pair{"a whole number from 0 to 18446744073709551615", &is_large_whole};
  if constexpr (std::same_as<T, double>) return std::pair{"a number", &Json::is_number};
  if constexpr (std::same_as<T, std::string>) return std::pair{"text in quotes", &Json::is_string};
  if constexpr (std::same_as<T, Vec3d>) return std::pair{"a list of 3 numbers", &is_numbers<3>};
  if constexpr (std::same_as<T, Quatd>) return std::pair{"a list of 4 numbers (w, x, y, z)", &is_numbers<4>};
  if constexpr (std::same_as<T, Triple>)
    return std::pair{"a list of 3 whole numbers that are not negative", &is_triple};
  if constexpr (std::same_as<T, BodyReference>) return std::pair{"a body's name in quotes, or its id", &is_reference};
  if constexpr (std::same_as<T, BodyPair>) return std::pair{"a list of 2 bodies' names or ids", &is_two<is_reference>};
  if constexpr (std::same_as<T, JointLimits>)
    return std::pair{"a list of the low limit and the high one", &is_two<is_bound>};
}

void convert(const Json& given, auto& value) { given.get_to(value); }
void convert(const Json& given, Vec3d& value) { value = {given[0], given[1], given[2]}; }
void convert(const Json& given, Quatd& value) { value = {given[0], given[1], given[2], given[3]}; }

void convert(const Json& given, BodyReference& value) {
  value = given.is_string() ? BodyReference(given.get<std::string>()) : BodyReference(given.get<std::uint32_t>());
}

void convert(const Json& given, BodyPair& value) {
  convert(given[0], value[0]);
  convert(given[1], value[1]);
}

/// JSON has no infinity, so null stands for no limit.
void convert(const Json& given, JointLimits& value) {
  value = {given[0].is_null() ? -unlimited : given[0].get<double>(),
           given[1].is_null() ? unlimited : given[1].get<double>()};
}

}  // namespace

JsonObject::JsonObject(const Json& value, std::string place) : object_(&value), place_(std::move(place)) {
  if (!value.is_object()) fail("must be an object in braces, not " + describe(value));
}

const Json* JsonObject::ask_for(std::string_view key) {
  known_keys_.push_back(key);
  const auto found = object_->find(key);
  return found == object_->end() ? nullptr : &*found;
}

template <class T>
bool JsonObject::read(std::string_view key, T& value) {
  const Json* given = ask_for(key);
  if (given == nullptr) return false;
  const auto [must_be, fits] = form_of<T>();
  if (!std::invoke(fits, *given)) fail(mismatch(key, must_be, *given));
  convert(*given, value);
  return true;
}

/// An error shows the bad item, since the list may be too long to show.
template <class T>
bool JsonObject::read(std::string_view key, std::vector<T>& items) {
  const Json* given = ask_for(key);
  if (given == nullptr) return false;
  if (!given->is_array()) fail(mismatch(key, "a list in square brackets", *given));
  const auto [must_be, fits] = form_of<T>();
  items.clear();
  for (const Json& item : *given) {
    if (!std::invoke(fits, item)) fail(mismatch(fmt::format("{}[{}]", key, items.size()), must_be, item));
    convert(item, items.emplace_back());
  }
  return true;
}

template bool JsonObject::read(std::string_view, bool&);
template bool JsonObject::read(std::string_view, int&);
template bool JsonObject::read(std::string_view, std::uint32_t&);
template bool JsonObject::read(std::string_view, std::uint64_t&);
template bool JsonObject::read(std::string_view, double&);
template bool JsonObject::read(std::string_view, std::string&);
template bool JsonObject::read(std::string_view, Vec3d&);
template bool JsonObject::read(std::string_view, Quatd&);
template bool JsonObject::read(std::string_view, Triple&);
template bool JsonObject::read(std::string_view, BodyReference&);
template bool JsonObject::read(std::string_view, JointLimits&);
template bool JsonObject::read(std::string_view, std::vector<BodyPair>&);
template bool JsonObject::read(std::string_view, std::vector<std::string>&);
template bool JsonObject::read(std::string_view, std::vector<double>&);
template bool JsonObject::read(std::string_view, std::vector<Vec3d>&);
template bool JsonObject::read(std::string_view, std::vector<Triple>&);

bool JsonObject::read_one_or_three(std::string_view key, Vec3d& value) {
  if (!has(key) || holds_list(key)) return read(key, value);
  if (!holds_number(key)) fail(mismatch(key, "a number or a list of 3", object_->at(key)));
  value.x = value.y = value.z = required<double>(key);
  return true;
}

std::optional<JsonObject> JsonObject::object(std::string_view key) {
  const Json* given = ask_for(key);
  if (given == nullptr) return std::nullopt;
  return JsonObject(*given, fmt::format("{}, {}", place_, key));
}

std::vector<JsonObject> JsonObject::list(std::string_view key, std::string_view noun) {
  const Json* given = ask_for(key);
  if (given == nullptr) return {};
  if (!given->is_array()) fail(mismatch(key, "a list in square brackets", *given));
  std::vector<JsonObject> objects;
  objects.reserve(given->size());
  for (const Json& item : *given) {
    objects.emplace_back(item, fmt::format("{}, {} {}", place_, noun, objects.size()));
  }
  return objects;
}

std::vector<JsonObject> JsonObject::one_or_list(std::string_view key, std::string_view noun) {
  if (holds_list(key)) return list(key, noun);
  std::optional<JsonObject> one = object(key);
  return one ? std::vector{std::move(*one)} : std::vector<JsonObject>{};
}

std::vector<std::pair<std::string, JsonObject>> JsonObject::members(std::string_view key, std::string_view noun) {
  const Json* given = ask_for(key);
  if (given == nullptr) return {};
  if (!given->is_object()) fail(mismatch(key, "an object in braces", *given));
  std::vector<std::pair<std::string, JsonObject>> objects;
  for (const auto& [name, item] : given->get_ref<const Json::object_t&>()) {
    objects.emplace_back(name, JsonObject(item, fmt::format("{}, {} {}", place_, noun, in_quotes(name))));
  }
  return objects;
}

bool JsonObject::has(std::string_view key) const { return object_->contains(key); }
bool JsonObject::holds_number(std::string_view key) const { return has(key) && object_->at(key).is_number(); }
bool JsonObject::holds_list(std::string_view key) const { return has(key) && object_->at(key).is_array(); }

std::string JsonObject::fingerprint(std::span<const std::string_view> keys) {
  std::string text;
  for (const std::string_view key : keys) {
    if (const Json* given = ask_for(key)) text += given->dump();
    text += ';';
  }
  return text;
}

void JsonObject::refuse_typos_for(std::string_view key) const {
  for (const auto& [given, value] : object_->get_ref<const Json::object_t&>()) {
    if (std::ranges::count(known_keys_, given) == 0 && resembles(given, key))
      fail(unknown_name("key", given, {&key, 1}));
  }
}

void JsonObject::fail_for_lack_of(std::string_view key) const {
  refuse_typos_for(key);
  fail(std::string(key) + " must be given");
}

bool JsonObject::left_unread(std::string_view key) {
  return std::ranges::count(known_keys_, key) == 0 && ask_for(key) != nullptr;
}

void JsonObject::refuse_unknown_keys() const {
  for (const auto& [key, value] : object_->get_ref<const Json::object_t&>()) {
    if (std::ranges::count(known_keys_, key) == 0) fail(unknown_name("key", key, known_keys_));
  }
}

}  // namespace throng::io
