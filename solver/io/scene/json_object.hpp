// Typed reading of a JSON file, with errors that name the place and the key.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "solver/io/names.hpp"

namespace throng::io {

/// A body's id or its name.
using BodyReference = std::variant<std::uint32_t, std::string>;
using BodyPair = std::array<BodyReference, 2>;

struct JsonDocument {
  std::shared_ptr<nlohmann::json> root;
  /// For each of the root's members that is an object: its keys in the file's order, which `root` does not keep.
  std::map<std::string, std::vector<std::string>> keys_in_order{};
};

/// Allows comments. Refuses a repeated key, of which a parser would silently keep the last, and very deep nesting.
/// An `InputError` for bad syntax gives the line, the column and the path of keys that leads there.
JsonDocument parse_json(const std::filesystem::path& file);

/// A key is known because somebody asked for it: read every key, then call `refuse_unknown_keys`.
/// The document and the keys asked for must outlive the object.
class JsonObject {
 public:
  /// `place` begins each error, as in "scene.json, body 3".
  JsonObject(const nlohmann::json& value, std::string place);

  /// Each leaves `value` alone if the key is absent, and returns whether it is present.
  template <class T>
  bool read(std::string_view key, T& value);
  template <class T>
  bool read(std::string_view key, std::vector<T>& items);
  /// One number stands for all three.
  bool read_one_or_three(std::string_view key, Vec3d& value);

  template <class T>
  bool read(std::string_view key, std::optional<T>& value) {
    T given{};
    if (!read(key, given)) return false;
    value = std::move(given);
    return true;
  }

  /// Reads a name, and gives `value` what `look_up` makes of it.
  template <class T, class LookUp>
  bool read(std::string_view key, T& value, LookUp look_up) {
    std::string name;
    if (!read(key, name)) return false;
    name_errors([&] { value = look_up(name); });
    return true;
  }

  /// Reads one of `names`, which are in the order of the enumeration.
  template <class Choice, class Names = std::initializer_list<std::string_view>>
  bool read_choice(std::string_view key, Choice& value, const Names& names) {
    return read(key, value, [&](std::string_view name) { return static_cast<Choice>(index_of(key, name, names)); });
  }

  /// For a key that has no default.
  template <class T>
  T required(std::string_view key) {
    T value{};
    if (!read(key, value)) fail_for_lack_of(key);
    return value;
  }

  std::optional<JsonObject> object(std::string_view key);
  /// The objects in a list. Errors call them `noun` 0, `noun` 1 and so on.
  std::vector<JsonObject> list(std::string_view key, std::string_view noun);
  /// Like `list`, but a lone object needs no brackets.
  std::vector<JsonObject> one_or_list(std::string_view key, std::string_view noun);
  /// The members of an object whose keys are names that the user chose.
  std::vector<std::pair<std::string, JsonObject>> members(std::string_view key, std::string_view noun);

  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] bool holds_number(std::string_view key) const;
  [[nodiscard]] bool holds_list(std::string_view key) const;
  /// Asks for all of `keys`, and returns a text that is the same whenever their values are.
  std::string fingerprint(std::span<const std::string_view> keys);
  /// Whether `key` is present, and nobody has asked for it before.
  bool left_unread(std::string_view key);
  void refuse_unknown_keys() const;
  /// Refuses a key that nobody has asked for and that looks like a typing error for `key`, which is missing.
  void refuse_typos_for(std::string_view key) const;

  [[nodiscard]] const std::string& place() const { return place_; }
  [[noreturn]] void fail(const std::string& problem) const { throw InputError(place_, problem); }
  [[noreturn]] void fail_for_lack_of(std::string_view key) const;

  /// Calls `work`, and makes this object the subject of an `InputError` from it.
  template <class Work>
  auto name_errors(Work work) const {  // NOLINT(modernize-use-nodiscard): some work returns nothing.
    try {
      return work();
    } catch (const InputError& error) {
      fail(error.problem());
    }
  }

 private:
  const nlohmann::json* ask_for(std::string_view key);

  const nlohmann::json* object_;
  std::string place_;
  std::vector<std::string_view> known_keys_;
};

}  // namespace throng::io
