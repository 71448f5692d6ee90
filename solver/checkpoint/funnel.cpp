#include "solver/checkpoint/funnel.hpp"

#include <deque>
#include <vector>

namespace throng::detail {
namespace {

class Funnel final : public ByteSink {
 public:
  Funnel(const Team& team, ByteOutput output) : team_(team), output_(output) {}

  void take(Parcel bytes) override {
    if (!has_turn_ && !team_.leads()) return;
    taken_ += bytes.size();
    if (is_open_) team_.leads() ? put_out(bytes) : send(bytes);
  }

  [[nodiscard]] std::uint64_t taken() const override { return taken_; }
  std::uint64_t& next_count() override { return is_open_ ? counts_.at(counts_used_++) : counts_.emplace_back(); }
  [[nodiscard]] std::size_t rank_count() const override { return team_.size(); }

  bool begin_turn(std::size_t rank) override {
    has_turn_ = rank == team_.rank();
    if (is_open_ && !has_turn_ && rank > 0) follow(rank);
    return has_turn_;
  }

  void end_turn() override {
    has_turn_ = false;
    if (is_open_ && !team_.leads()) send({});
  }

  /// Ends the counting. Returns the size of the checkpoint.
  std::uint64_t open() {
    struct Part {
      std::uint64_t place, count;
    };
    std::vector<Part> parts;
    for (std::size_t place = 0; !team_.leads() && place < counts_.size(); ++place) {
      if (counts_[place] > 0) parts.push_back({place, counts_[place]});
    }
    team_.collect(parts);
    for (const auto [place, count] : parts) counts_.at(place) += count;
    is_open_ = true;
    return team_.sum(taken_) + checksum_size;
  }

  /// Adds the checksum.
  void close(std::uint64_t size) {
    if (!team_.leads()) return;
    if (size_put_out_ + checksum_size != size) throw Error("checkpoint: the world has changed while it was saved");
    const std::uint64_t checksum = checksum_.value();
    output_(std::as_bytes(std::span(&checksum, 1)));
  }

 private:
  void put_out(Parcel bytes) {
    checksum_.add(bytes);
    size_put_out_ += bytes.size();
    output_(bytes);
  }

  /// The other ranks get one byte of a piece, which tells them that the turn goes on. An empty piece ends it.
  void send(Parcel piece) const {
    std::vector<Parcel> parcels(team_.size(), piece.first(piece.empty() ? 0 : 1));
    parcels[0] = piece;
    static_cast<void>(team_.exchange(parcels));
  }

  void follow(std::size_t rank) {
    const std::vector<Parcel> nothing(team_.size());
    while (true) {
      const std::vector<Bytes> inboxes = team_.exchange(nothing);
      if (inboxes[rank].empty()) return;
      if (team_.leads()) put_out(inboxes[rank]);
    }
  }

  Team team_;
  ByteOutput output_;
  bool is_open_ = false, has_turn_ = false;
  std::uint64_t taken_ = 0, size_put_out_ = 0;
  std::deque<std::uint64_t> counts_;  ///< Writers keep references into it while it grows.
  std::size_t counts_used_ = 0;
  Checksum checksum_;
};

}  // namespace

void write_through_first_rank(const Team& team, FunctionRef<SectionWriter&> write_all, ByteOutput output) {
  Funnel funnel(team, output);
  Bytes buffer;
  const auto pass = [&](std::uint64_t size) {
    SectionWriter writer(buffer, funnel, team, size);
    write_all(writer);
    writer.flush();
  };
  pass(0);
  const std::uint64_t size = funnel.open();
  pass(size);
  funnel.close(size);
}

}  // namespace throng::detail
