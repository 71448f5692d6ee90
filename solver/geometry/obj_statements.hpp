// Splits an OBJ file into statements and checks their syntax. tinyobjloader refuses nothing: it reads "0,5" as 0.
#pragma once

#include <algorithm>
#include <charconv>
#include <streambuf>
#include <string>
#include <string_view>

#include "solver/geometry/mesh_text.hpp"

namespace throng::geometry {

inline void check_coordinate(std::string_view axis, std::string_view word) {
  parse_coordinate(axis, word);
  // The parser counts an exponent in an int, which ten digits could overflow.
  if (const std::size_t letter = word.find_first_of("eE"); letter < word.size() && word.size() - letter > 10) {
    input::refuse("{} has too long an exponent: {}", axis, input::in_quotes(word));
  }
}

/// A corner is v, v/vt, v//vn or v/vt/vn, and only v matters here.
inline void check_corner(std::string_view corner) {
  std::string_view digits = corner.substr(0, corner.find('/'));
  if (digits.starts_with('+')) digits.remove_prefix(1);
  int number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error == std::errc::result_out_of_range) input::refuse("there is no vertex {}", input::in_quotes(corner));
  if (error != std::errc{} || end != digits.data() + digits.size()) {
    input::refuse("a corner of a face must be the number of a vertex, not {}", input::in_quotes(corner));
  }
}

/// A stream of a file's vertices and faces, without comments and with continued lines joined. It holds one statement at
/// a time, so whoever has just read a line from it can ask what and where that line was.
class ObjStatements final : public std::streambuf {
 public:
  explicit ObjStatements(std::string_view text) : text_(text), rest_(text) {}

  /// Where the statement begins in the text.
  [[nodiscard]] std::size_t offset() const { return offset_; }
  /// Empty for a comment.
  [[nodiscard]] std::string_view keyword() const { return Words(statement_).next(); }
  /// The name in the last `usemtl`. Empty if there has been none.
  [[nodiscard]] const std::string& material() const { return material_; }
  /// Whether the text ends in this statement, with no line break.
  [[nodiscard]] bool is_unfinished() const { return rest_.rest().empty() && !keyword().empty(); }

 private:
  int_type underflow() override {
    if (Words(rest_).next().empty()) return traits_type::eof();
    rest_.skip_spaces();
    offset_ = text_.size() - rest_.rest().size();
    statement_.clear();
    while (append_line()) rest_.skip_spaces();
    if (Words words(statement_); words.next() == "usemtl") {
      words.skip_spaces();
      material_ = words.rest();
    }
    statement_.resize(check_statement());
    statement_ += '\n';
    setg(statement_.data(), statement_.data(), statement_.data() + statement_.size());
    return traits_type::to_int_type(statement_.front());
  }

  /// Returns whether the next line continues it. A backslash may also end the name of a Windows folder.
  bool append_line() {
    std::string_view line = rest_.rest_of_line();
    line = line.substr(0, line.find('#'));
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    statement_ += line;
    const bool goes_on = line.ends_with('\\') && !keyword().ends_with("mtl") && keyword() != "mtllib";
    if (goes_on) statement_.back() = ' ';
    return goes_on;
  }

  /// Returns the size of the part that was checked. The parser gets no more: no colour, normal or name.
  [[nodiscard]] std::size_t check_statement() const {
    if (statement_.find('\0') != std::string::npos) input::refuse("is not OBJ, or is damaged: it is not text");
    Words words(statement_);
    const std::string_view word = words.next();
    if (word == "v") {
      for (const char* axis : {"x", "y", "z"}) check_coordinate(axis, words.next());
    } else if (word == "f") {
      check_face(words);
    } else {
      check_other_keyword(word);
    }
    return statement_.size() - words.rest().size();
  }

  void check_face(Words& corners) const {
    const std::string_view first = Words(corners).next();
    std::string_view last;
    std::size_t count = 0;
    for (std::string_view word = corners.next(); !word.empty(); word = corners.next(), ++count)
      check_corner(last = word);
    if (count < 3) input::refuse("a face needs at least 3 corners");
    // The corners of a face all have the same form, which shows a cut in the last one.
    if (is_unfinished() && (std::ranges::count(last, '/') < std::ranges::count(first, '/') ||
                            (last.ends_with('/') && !first.ends_with('/')))) {
      input::refuse("the last face is not finished");
    }
  }

  /// Programs add keywords of their own, so any word in small letters will do.
  static void check_other_keyword(std::string_view word) {
    if (word == "surf") input::refuse("a free-form surface cannot be read; export it as polygons");
    const auto is_letter = [](char letter) { return (letter >= 'a' && letter <= 'z') || letter == '_'; };
    if (!std::ranges::all_of(word, is_letter) && word != "curv2") {
      input::refuse("{} is not a keyword of OBJ", input::in_quotes(word));
    }
  }

  std::string_view text_;
  Words rest_;
  std::size_t offset_ = 0;
  std::string statement_;
  std::string material_;
};

}  // namespace throng::geometry
