#include "solver/checkpoint/sections.hpp"

#include <algorithm>
#include <string>

#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1  // At -Og, GCC fails on what xxHash would force it to inline.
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

/// Returns the version of the format.
std::uint32_t check_checkpoint_header(ByteSource& source) {
  const std::uint64_t size = source.size();
  if (size == 0) refuse_checkpoint("is empty");
  const std::span<const std::byte> start = source.view(0, std::min<std::uint64_t>(size, checkpoint_header_size));
  const std::size_t signed_bytes = std::min(start.size(), checkpoint_signature.size());
  if (!spells(start.first(signed_bytes), checkpoint_signature.substr(0, signed_bytes))) {
    refuse_checkpoint("does not begin as a throng checkpoint does");
  }
  if (size < checkpoint_header_size + checksum_size) {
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
  return version;
}

/// Returns it.
std::uint64_t check_checksum(ByteSource& source) {
  const std::uint64_t end = source.size() - checksum_size;
  Checksum checksum;
  for (std::uint64_t done = 0; done < end;) {
    const std::span<const std::byte> seen = source.view(done, 1);
    checksum.add(seen.first(std::min<std::uint64_t>(seen.size(), end - done)));
    done += seen.size();
  }
  const auto stored = ByteReader(source.view(end, checksum_size)).next<std::uint64_t>();
  if (stored != checksum.value()) refuse_checkpoint("is damaged: its checksum does not match");
  return stored;
}

/// What `work` throws is damage to this section.
void within_section(Section section, FunctionRef<> work) {
  try {
    work();
  } catch (const Unreadable&) {
    throw;
  } catch (const Error& error) {
    refuse_checkpoint("is damaged: section {}: {}", tag_of(section), error.what());
  }
}

}  // namespace

struct Checksum::State {
  XXH3_state_t xxh3;
};

Checksum::Checksum() : state_(std::make_unique<State>()) { XXH3_64bits_reset(&state_->xxh3); }
Checksum::~Checksum() = default;
void Checksum::add(std::span<const std::byte> bytes) { XXH3_64bits_update(&state_->xxh3, bytes.data(), bytes.size()); }
std::uint64_t Checksum::value() const { return XXH3_64bits_digest(&state_->xxh3); }

std::array<std::uint64_t, 2> digest_of(std::span<const std::byte> bytes) {
  const XXH128_hash_t digest = XXH3_128bits(bytes.data(), bytes.size());
  return {digest.low64, digest.high64};
}

SectionWriter SectionWriter::begin(std::vector<std::byte>& bytes) {
  SectionWriter writer(bytes, 0);
  writer.write_header(0);
  return writer;
}

SectionWriter::SectionWriter(std::vector<std::byte>& buffer, ByteSink& sink, const Team& team, std::uint64_t size)
    : out_(buffer, sink), team_(team) {
  write_header(size);
}

void SectionWriter::write_header(std::uint64_t size) {
  out_.raw(checkpoint_signature);
  out_(format_version, size);
}

void SectionWriter::seal() {
  out_.overwrite(place_of_size, out_.written().size() + checksum_size);
  out_(std::uint64_t{XXH3_64bits(out_.written().data(), out_.written().size())});
  out_.finish();
}

void SectionWriter::refuse(Section section) {
  throw Error(fmt::format("checkpoint: the world cannot be saved, since a number has overflowed (section {})",
                          tag_of(section)));
}

SectionReader::SectionReader(ByteSource& source, const Team& team) : source_(source), team_(team) {
  std::uint64_t checksum = 0;
  team.together([&] {
    version_ = check_checkpoint_header(source);
    checksum = check_checksum(source);
    find_sections();
  });
  if (team.least(checksum) != team.most(checksum)) refuse_checkpoint("is not the same file on all ranks");
}

void SectionReader::find_sections() {
  const std::uint64_t end = source_.size() - checksum_size;
  ByteReader in(source_, checkpoint_header_size, end - checkpoint_header_size, version_);
  for (std::size_t i = 0; i < section_tags.size(); ++i) {
    const auto section = static_cast<Section>(i);
    if (section == Section::scene && in.at_end()) return;
    if (section >= Section::processes && section != Section::scene && version_ < 2) continue;
    within_section(section, [&] {
      ByteReader::require(spells(in.raw(section_tags[i].size()), section_tags[i]), "it is missing");
      const std::uint64_t size = in.count(1);
      contents_[i] = {end - in.remaining(), size};
      in.skip(size);
      if (section == Section::scene) in.finish();
    });
  }
}

void SectionReader::read(Section section, FunctionRef<ByteReader&> take) const {
  const std::optional<Extent>& content = contents_.at(static_cast<std::size_t>(section));
  if (!content) return;
  ByteReader in(source_, content->first, content->size, version_);
  team_.together([&] {
    within_section(section, [&] {
      take(in);
      in.finish();
    });
  });
}

}  // namespace throng::detail
