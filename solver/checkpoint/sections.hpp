// The frame of a checkpoint: a header, tagged sections, and a checksum. docs/checkpoints.md is the specification.
//
// Every later release must read every earlier version. So a change to what any section holds raises `format_version`,
// keeps the old reading for old files, and adds fixtures beside the older ones.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <throng/export.hpp>

#include "core/bytes.hpp"
#include "solver/support/team.hpp"

namespace throng::detail {

THRONG_BEGIN_PRIVATE_EXPORT

inline constexpr std::string_view checkpoint_signature = "\x89throng\n";
inline constexpr std::size_t checkpoint_header_size = 20;
inline constexpr std::size_t checksum_size = 8;

/// In the order of a checkpoint, which has all but perhaps the last.
enum class Section : std::uint8_t {
  settings,
  clock,
  materials,
  planes,
  shapes,
  slots,
  bodies,
  loads,
  sleep_timers,
  ships,
  methods,
  search_order,
  contact_cache,
  islands,
  touches,
  events,
  processes,  ///< This and all but the last are there from version 2 on.
  joints,
  sensors,
  scene
};

inline constexpr auto section_tags =
    std::to_array<std::string_view>({"SETT", "TIME", "MATL", "PLAN", "SHAP", "SLOT", "BODY", "LOAD", "CALM", "SHIP",
                                     "METH", "ORDR", "HIST", "ISLE", "TUCH", "EVNT", "PROC", "JOIN", "SENS", "SCEN"});

/// Of bytes that come in pieces.
class Checksum {
 public:
  Checksum();
  Checksum(const Checksum&) = delete;
  Checksum& operator=(const Checksum&) = delete;
  ~Checksum();

  void add(std::span<const std::byte> bytes);
  [[nodiscard]] std::uint64_t value() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Wide enough to stand for the bytes.
[[nodiscard]] std::array<std::uint64_t, 2> digest_of(std::span<const std::byte> bytes);

class SectionWriter {
 public:
  /// Starts a checkpoint in the memory of `bytes`.
  static SectionWriter begin(std::vector<std::byte>& bytes);
  /// Starts one of `size` bytes that ranks write together. End it with `flush`, and leave the checksum to the sink.
  SectionWriter(std::vector<std::byte>& buffer, ByteSink& sink, const Team& team, std::uint64_t size);
  /// Goes on with a checkpoint that has been sealed.
  static SectionWriter reopen(std::vector<std::byte>& bytes) { return {bytes, bytes.size() - checksum_size}; }

  /// Calls `fill(writer)`. Throws `Error` if that writes a number which no reader would accept.
  template <class Fill>
  void write(Section section, Fill fill) {
    out_.raw(section_tags.at(static_cast<std::size_t>(section)));
    out_.measured([&] { fill(out_); });
    if (team_.any(!out_.all_finite())) refuse(section);
  }

  void seal();
  void flush() { out_.flush(); }

 private:
  SectionWriter(std::vector<std::byte>& bytes, std::size_t size) : out_(bytes, size) {}
  void write_header(std::uint64_t size);
  [[noreturn]] static void refuse(Section section);

  ByteWriter out_;
  Team team_;
};

/// What a source throws if its bytes cannot be had. They may well be sound.
class Unreadable : public InputError {
 public:
  Unreadable() : InputError("checkpoint", "cannot be read to its end") {}
};

/// All that it throws is `InputError`. Each rank reads a source of its own, and all get the same error.
class SectionReader {
 public:
  /// Checks the header, the checksum and the list of sections.
  explicit SectionReader(ByteSource& source, const Team& team = {});

  /// Calls `take(reader)`, which must read the whole section, unless there is none.
  void read(Section section, FunctionRef<ByteReader&> take) const;

 private:
  struct Extent {
    std::uint64_t first, size;
  };

  void find_sections();

  ByteSource& source_;
  Team team_;
  std::array<std::optional<Extent>, section_tags.size()> contents_;
  std::uint32_t version_ = 0;
};

THRONG_END_EXPORT

}  // namespace throng::detail
