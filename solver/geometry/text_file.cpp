#include "solver/geometry/text_file.hpp"

#include <array>

#include <fmt/format.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/utf8.h>

#include "core/tuning/geometry.hpp"

namespace throng::input {

static_assert(U_CHARSET_IS_UTF8, "With no name of an encoding, ucnv_open must take UTF-8 and not the locale's.");

TextFile::TextFile(const std::filesystem::path& file, const SizeLimit& limit)
    : name_(file.string()), stream_(open(file)), size_(checked_size(file, limit)) {
  std::array<char, 8> start{};
  const auto start_size = static_cast<std::int32_t>(stream_.read(start.data(), start.size()).gcount());
  std::int32_t mark_size = 0;
  UErrorCode status = U_ZERO_ERROR;
  decoder_.reset(ucnv_open(ucnv_detectUnicodeSignature(start.data(), start_size, &mark_size, &status), &status),
                 ucnv_close);
  encoder_.reset(ucnv_open("UTF-8", &status), ucnv_close);
  ucnv_setToUCallBack(decoder_.get(), UCNV_TO_U_CALLBACK_ESCAPE, UCNV_ESCAPE_C, nullptr, nullptr, &status);
  stream_.clear();
  stream_.seekg(mark_size);
}

bool TextFile::append_to(std::string& text) {
  if (stream_.eof()) return false;
  std::string bytes(detail::tuning::text_chunk_size, '\0');
  if (stream_.read(bytes.data(), std::ssize(bytes)).bad()) throw Error(name_ + ": reading failed");
  // An escape is four bytes for one. The decoder may also hold the start of a letter from the last chunk.
  std::string chunk(4 * (static_cast<std::size_t>(stream_.gcount()) + 8), '\0');
  const char* from = bytes.data();
  char* to = chunk.data();
  std::array<UChar, 1024> pivot{};
  UChar* pivot_from = pivot.data();
  UChar* pivot_to = pivot.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_convertEx(encoder_.get(), decoder_.get(), &to, to + chunk.size(), &from, from + stream_.gcount(), pivot.data(),
                 &pivot_from, &pivot_to, pivot.data() + pivot.size(), /*reset=*/0,
                 /*flush=*/static_cast<UBool>(stream_.eof()), &status);
  if (U_FAILURE(status)) throw InputError(name_, fmt::format("cannot be decoded: {}", u_errorName(status)));
  text.append(chunk.data(), to);
  return true;
}

std::string read_text(const std::filesystem::path& file, const SizeLimit& limit) {
  TextFile chunks(file, limit);
  std::string text;
  text.reserve(chunks.size());
  while (chunks.append_to(text)) {
  }
  return text;
}

std::string folded(std::string_view name) {
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* folding = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (U_SUCCESS(status)) folding->normalizeUTF8(0, name, sink, nullptr, status);
  if (U_FAILURE(status)) throw Error(fmt::format("names cannot be compared: {}", u_errorName(status)));
  return result;
}

std::string percent_escaped(std::string_view bytes) {
  std::string text;
  const auto* units = reinterpret_cast<const std::uint8_t*>(bytes.data());
  for (std::size_t start = 0, end = 0; start < bytes.size(); start = end) {
    UChar32 letter = 0;
    // NOLINTBEGIN(bugprone-inc-dec-in-conditions,readability-simplify-boolean-expr): within ICU's macros.
    U8_NEXT(units, end, bytes.size(), letter);  // Negative for bytes that are no letter.
    const bool is_printable = letter >= ' ' && !U_IS_UNICODE_NONCHAR(letter);
    // NOLINTEND(bugprone-inc-dec-in-conditions,readability-simplify-boolean-expr)
    for (std::size_t i = start; i < end; ++i)
      text += is_printable ? std::string{bytes[i]} : fmt::format("%{:02X}", units[i]);
  }
  return text;
}

std::string_view marked_encoding(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const char* name =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(bytes.size()), nullptr, &status);
  return name == nullptr ? "" : name;
}

}  // namespace throng::input
