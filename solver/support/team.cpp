#include "solver/support/team.hpp"

#include <cstdint>
#include <exception>
#include <new>
#include <string>

#include <throng/error.hpp>

#include "core/bytes.hpp"

namespace throng::detail {
namespace {

/// An error on its way from one rank to all. It is no `std::exception`, so only `together` catches it.
struct Alarm {
  enum class Kind : std::uint8_t { other, memory, input, step, contact_limit };

  int depth = 0;  ///< Of the `together` that it ends.
  Kind kind = Kind::other;
  std::string subject{}, problem{};
  std::optional<std::size_t> row{};
  std::optional<BodyId> body{};

  void fields(auto& stream) {
    stream(depth);
    stream.choice(kind, Kind::contact_limit);
    stream.text(subject);
    stream.text(problem);
    stream.maybe(row);
    stream.maybe(body);
  }

  [[noreturn]] void throw_error() const {
    switch (kind) {
      case Kind::memory:
        throw std::bad_alloc();
      case Kind::input:
        throw InputError(subject, problem, row);
      case Kind::step:
        throw StepError(problem, body);
      case Kind::contact_limit:
        throw ContactLimitError(problem, body);
      default:
        throw Error(problem);
    }
  }
};

Alarm alarm_for(const std::exception& error, int depth) {
  Alarm alarm{.depth = depth, .problem = error.what()};
  if (const auto* input = dynamic_cast<const InputError*>(&error)) {
    alarm.kind = Alarm::Kind::input;
    alarm.subject = {input->what(), input->problem() - 2};
    alarm.problem = input->problem();
    alarm.row = input->row();
  } else if (const auto* step = dynamic_cast<const StepError*>(&error)) {
    const bool at_limit = dynamic_cast<const ContactLimitError*>(step) != nullptr;
    alarm.kind = at_limit ? Alarm::Kind::contact_limit : Alarm::Kind::step;
    alarm.body = step->body();
  } else if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    alarm.kind = Alarm::Kind::memory;
  }
  return alarm;
}

/// Follows an exchange that an alarm has stopped. Of the ranks that have one, the outermost and then the first counts.
Alarm agree_on_alarm(Ranks& ranks, std::optional<Alarm> own) {
  Bytes bytes;
  ByteWriter out(bytes);
  if (own) own->fields(out);
  std::vector<Bytes> inboxes(ranks.count());
  static_cast<void>(ranks.exchange(std::vector(ranks.count(), out.written()), inboxes, false));
  Alarm first{.depth = ranks.depth + 1};
  for (const Bytes& inbox : inboxes) {
    if (inbox.empty()) continue;
    Alarm alarm;
    ByteReader in(inbox);
    alarm.fields(in);
    if (alarm.depth < first.depth) first = std::move(alarm);
  }
  return first;
}

std::vector<Bytes> exchange_among_all(Ranks& ranks, std::span<const Parcel> parcels) {
  std::vector<Bytes> inboxes(ranks.count());
  // NOLINTNEXTLINE(hicpp-exception-baseclass): see Alarm.
  if (!ranks.exchange(parcels, inboxes, false)) throw agree_on_alarm(ranks, std::nullopt);
  return inboxes;
}

/// Calls `work`, and then meets the other ranks. Returns what has stopped any.
std::optional<Alarm> try_together(Ranks& ranks, FunctionRef<> work) {
  const std::vector<Parcel> nothing(ranks.count());
  std::vector<Bytes> inboxes(ranks.count());
  try {
    work();
    exchange_among_all(ranks, nothing);
    return std::nullopt;
  } catch (const Alarm& alarm) {
    return alarm;
  } catch (const std::exception& error) {
    static_cast<void>(ranks.exchange(nothing, inboxes, true));
    return agree_on_alarm(ranks, alarm_for(error, ranks.depth));
  }
}

}  // namespace

std::vector<Bytes> Team::exchange(std::span<const Parcel> parcels) const {
  if (size_ == ranks_->count()) return exchange_among_all(*ranks_, parcels);
  // Any byte tells the ranks outside that this part is still at work.
  constexpr std::byte busy{};
  std::vector<Parcel> to_all(ranks_->count(), Parcel(&busy, 1));
  const auto first = static_cast<std::ptrdiff_t>(first_);
  std::ranges::copy(parcels, to_all.begin() + first);
  std::vector<Bytes> inboxes = exchange_among_all(*ranks_, to_all);
  inboxes.erase(inboxes.begin(), inboxes.begin() + first);
  inboxes.resize(size_);
  return inboxes;
}

Team Team::part(std::size_t first, std::size_t end) const {
  Team part = *this;
  part.first_ = first;
  part.size_ = end - first;
  return part;
}

void Team::wait_for_parts() const {
  while (!std::ranges::all_of(exchange(std::vector<Parcel>(size_)), &Bytes::empty)) {
  }
}

void Team::together(FunctionRef<> work) const {
  if (is_alone()) {
    work();
    return;
  }
  const int depth = ++ranks_->depth;
  const std::optional<Alarm> alarm = try_together(*ranks_, work);
  --ranks_->depth;
  if (!alarm) return;
  if (alarm->depth < depth) throw Alarm(*alarm);  // NOLINT(hicpp-exception-baseclass): see Alarm.
  alarm->throw_error();
}

}  // namespace throng::detail
