// What throng throws. A call that throws has changed nothing.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>

#include <throng/export.hpp>
#include <throng/ids.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An argument or a file is wrong. `what()` reads "subject: problem", as in "body 3: mass must be positive, not -1".
class InputError : public Error {
 public:
  InputError(const std::string& subject, const std::string& problem, std::optional<std::size_t> row = std::nullopt)
      : Error(subject + ": " + problem), problem_at_(subject.size() + 2), row_(row) {}

  /// The message without its subject. It begins with the name of the field at fault, if there is one.
  [[nodiscard]] const char* problem() const noexcept { return what() + problem_at_; }

  /// For a call that takes spans, the position in them of the first bad entry.
  [[nodiscard]] std::optional<std::size_t> row() const noexcept { return row_; }

 private:
  std::size_t problem_at_;
  std::optional<std::size_t> row_;
};

/// A step could not be taken: a body's state would overflow, or the contacts would pass the memory limit.
class StepError : public Error {
 public:
  explicit StepError(const std::string& message, std::optional<BodyId> body = std::nullopt,
                     std::optional<std::size_t> world = std::nullopt)
      : Error(message), body_(body), world_(world) {}

  /// The body at fault, if there is one. Remove or mend it, and step again.
  [[nodiscard]] std::optional<BodyId> body() const noexcept { return body_; }

  /// From `step_all`, the place in its list of the first world that failed.
  [[nodiscard]] std::optional<std::size_t> world() const noexcept { return world_; }

 private:
  std::optional<BodyId> body_;
  std::optional<std::size_t> world_;
};

/// The step's contacts could pass `WorldSettings::contact_memory_limit`.
class ContactLimitError : public StepError {
 public:
  using StepError::StepError;
};

THRONG_END_EXPORT

}  // namespace throng
