#include "solver/checkpoint/sections.hpp"

#include <algorithm>
#include <string>

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

namespace throng::detail {
namespace {

/// Where the header has the size of the whole checkpoint.
constexpr std::size_t place_of_size = 12;

template <class... Values>
[[noreturn]] void refuse_checkpoint(fmt::format_string<const Values&...> problem, const Values&... values) {
  throw InputError("checkpoint", fmt::format(problem, values...));
}

bool spells(std::span<const std::byte> bytes, std::string_view letters) {
  return std::ranges::equal(bytes, std::as_bytes(std::span(letters)));
}

std::string_view tag_of(Section section) { return section_tags.at(static_cast<std::size_t>(section)); }

}  // namespace

std::uint64_t checksum_of(std::span<const std::byte> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::array<std::uint64_t, 2> digest_of(std::span<const std::byte> bytes) {
  const XXH128_hash_t digest = XXH3_128bits(bytes.data(), bytes.size());
  return {digest.low64, digest.high64};
}

void check_checkpoint_header(std::span<const std::byte> start, std::uint64_t size) {
  if (size == 0) refuse_checkpoint("is empty");
  const std::size_t signed_bytes = std::min(start.size(), checkpoint_signature.size());
  if (!spells(start.first(signed_bytes), checkpoint_signature.substr(0, signed_bytes))) {
    refuse_checkpoint("does not begin as a throng checkpoint does");
  }
  if (start.size() < checkpoint_header_size || size < checkpoint_header_size + checksum_size) {
    refuse_checkpoint("is cut short: it has only {} bytes", size);
  }
  ByteReader header(start.subspan(signed_bytes));
  const auto version = header.next<std::uint32_t>();
  if (version == 0) refuse_checkpoint("is damaged: its format version is 0");
  if (version > format_version) {
    refuse_checkpoint("has format version {}, and this release reads up to version {}: open it with a later throng",
                      version, format_version);
  }
  if (const auto promised = header.next<std::uint64_t>(); promised != size) {
    refuse_checkpoint("is {}: it has {} bytes, and should have {}", size < promised ? "cut short" : "damaged", size,
                      promised);
  }
}

SectionWriter SectionWriter::begin(std::vector<std::byte>& bytes) {
  SectionWriter writer(bytes, 0);
  writer.out_.raw(checkpoint_signature);
  writer.out_(format_version, std::uint64_t{0});
  return writer;
}

void SectionWriter::seal() {
  out_.overwrite(place_of_size, out_.written().size() + checksum_size);
  out_(checksum_of(out_.written()));
  out_.finish();
}

void SectionWriter::refuse(Section section) {
  throw Error(fmt::format("checkpoint: the world cannot be saved, since a number has overflowed (section {})",
                          tag_of(section)));
}

SectionReader::SectionReader(std::span<const std::byte> bytes) {
  check_checkpoint_header(bytes, bytes.size());
  const std::span<const std::byte> summed = bytes.first(bytes.size() - checksum_size);
  if (ByteReader(bytes.last(checksum_size)).next<std::uint64_t>() != checksum_of(summed)) {
    refuse_checkpoint("is damaged: its checksum does not match");
  }
  version_ = ByteReader(bytes.subspan(checkpoint_signature.size())).next<std::uint32_t>();
  ByteReader in(summed.subspan(checkpoint_header_size));
  for (std::size_t i = 0; i < section_tags.size(); ++i) {
    const auto section = static_cast<Section>(i);
    if (section == Section::scene && in.at_end()) return;
    if (section >= Section::processes && section != Section::scene && version_ < 2) continue;
    try {
      ByteReader::require(spells(in.raw(section_tags[i].size()), section_tags[i]), "it is missing");
      contents_[i] = in.measured();
      if (section == Section::scene) in.finish();
    } catch (const Error& error) {
      refuse(section, error);
    }
  }
}

void SectionReader::refuse(Section section, const Error& cause) {
  refuse_checkpoint("is damaged: section {}: {}", tag_of(section), cause.what());
}

}  // namespace throng::detail
