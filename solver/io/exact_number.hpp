// Numbers as text that reads back to the same bits.
#pragma once

#include <array>
#include <charconv>
#include <string>

namespace throng::io {

/// In the fewest characters, whatever the locale. fmt would write 0.0001 for 1e-04, and a dump is resumed only if its
/// rows have the very same text.
template <class Number>
void append_number(std::string& text, Number number) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

template <class... Numbers>
void append_line(std::string& text, char separator, Numbers... numbers) {
  ((append_number(text, numbers), text += separator), ...);
  text.back() = '\n';
}

}  // namespace throng::io
