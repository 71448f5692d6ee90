// Parses a JSON file.
#include <algorithm>
#include <bit>
#include <clocale>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "solver/geometry/text_file.hpp"
#include "solver/io/names.hpp"
#include "solver/io/scene/json_object.hpp"

namespace throng::io {
namespace {

using Json = nlohmann::json;

constexpr std::size_t deepest_nesting = 100;
constexpr input::SizeLimit scene_limit{std::uintmax_t{1} << 30U, "a scene file"};

/// Gives this thread the C locale while the result lives. The parser reads numbers with strtod, and allows for a
/// locale's decimal mark only if that is one byte long.
auto use_c_locale() {
  static const locale_t c_locale = ::newlocale(LC_ALL_MASK, "C", nullptr);
  const auto restore = [](locale_t before) { ::uselocale(before); };
  return std::unique_ptr<std::remove_pointer_t<locale_t>, decltype(restore)>(::uselocale(c_locale), restore);
}

/// Such as "scene.json, line 3, column 12". Columns count letters, as editors do.
std::string place_of(const std::string& file, std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.find_last_of("\r\n") + 1);  // npos counts as -1.
  const auto begins_letter = [](char byte) { return std::countl_one(static_cast<unsigned char>(byte)) != 1; };
  return fmt::format("{}, column {}", input::place_in(file, text, offset),
                     std::ranges::count_if(line, begins_letter) + 1);
}

/// The parser's callbacks, which build the document. Those of `Json::parse` would be fewer, but with them it scans a
/// list again after each object, which takes quadratic time.
class DocumentBuilder final : public Json::json_sax_t {
 public:
  DocumentBuilder(std::string file, std::string_view text, JsonDocument& document)
      : file_(std::move(file)), text_(text), document_(&document) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& value) override { return add(value); }
  bool start_object(std::size_t /*size*/) override { return enter(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return enter(Json::array()); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (levels_.back().container.contains(name)) {
      throw InputError(file_ + path(), fmt::format("key {} is given twice", in_quotes(name)));
    }
    if (levels_.size() == 2) document_->keys_in_order[levels_[0].key].push_back(name);
    levels_.back().key = name;
    return true;
  }

  bool parse_error(std::size_t bytes_read, const std::string& token, const Json::exception& error) override {
    const std::size_t offset = std::min(bytes_read - 1, text_.size());
    // Before the cause, the library puts its id and a place that misses CR. After it comes a token of any length.
    std::string_view cause = error.what();
    cause = cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash == std::string_view::npos ? cause.find(' ') + 1 : dash + 3);
    if (token.ends_with("\\x")) cause = "the text is not UTF-8, or has a lone backslash";  // See `TextFile`.
    std::string_view rest = text_.substr(text_.substr(0, offset).find_last_of(" \t\r\n\",:[{") + 1);
    rest = rest.substr(0, rest.find_first_of("\r\n"));
    throw InputError(place_of(file_, text_, offset) + path(),
                     fmt::format("not valid JSON: {}{}", cause, rest.empty() ? "" : ", at " + in_quotes(rest)));
  }

 private:
  /// An object or a list that is still open.
  struct Level {
    Json container;
    std::string key{};  ///< Of the value that is being read.
  };

  /// Such as ", in bodies[3].position[0]".
  [[nodiscard]] std::string path() const {
    std::string path;
    for (const auto& [container, key] : levels_) {
      if (container.is_array()) path += fmt::format("[{}]", container.size());
      if (!key.empty()) path += (path.empty() ? "" : ".") + key;
    }
    return path.empty() ? "" : ", in " + path;
  }

  bool enter(Json container) {
    if (levels_.size() == deepest_nesting) {
      throw InputError(file_, fmt::format("is nested more than {} deep", deepest_nesting));
    }
    levels_.push_back({std::move(container)});
    return true;
  }

  bool leave() {
    Json container = std::move(levels_.back().container);
    levels_.pop_back();
    return add(std::move(container));
  }

  bool add(Json value) {
    if (levels_.empty()) {
      *document_->root = std::move(value);
    } else if (auto& [container, key] = levels_.back(); container.is_array()) {
      container.push_back(std::move(value));
    } else {
      container[std::exchange(key, {})] = std::move(value);
    }
    return true;
  }

  std::string file_;
  std::string_view text_;
  JsonDocument* document_;
  std::vector<Level> levels_;
};

}  // namespace

JsonDocument parse_json(const std::filesystem::path& file) {
  const std::string text = input::read_text(file, scene_limit);
  // The parser would take a zero byte for the end of the file.
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
    throw InputError(place_of(file.string(), text, zero), input::zero_byte_problem);
  }
  const auto locale = use_c_locale();
  JsonDocument document{std::make_shared<Json>()};
  DocumentBuilder builder(file.string(), text, document);
  Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return document;
}

}  // namespace throng::io
