#pragma once

#include <cstdint>

#include <throng/export.hpp>

#include "solver/support/function_ref.hpp"

namespace throng::detail {

class BodyTable;
class Spread;

THRONG_BEGIN_PRIVATE_EXPORT

/// While it lives, a rank can read some bodies of the others as if they were its own. Only one may live at a time.
class Visitors {
 public:
  using Invite = FunctionRef<std::uint32_t>;

  /// All ranks make one together. `list(invite)` calls `invite(slot)` for the bodies that this rank wants, in any order
  /// and however often. A process on its own has no `spread`, and is not asked.
  Visitors(Spread* spread, const BodyTable& bodies, FunctionRef<Invite> list);
  Visitors(const Visitors&) = delete;
  Visitors& operator=(const Visitors&) = delete;
  ~Visitors();

 private:
  Spread* host_ = nullptr;  ///< Null if none has come.
};

THRONG_END_EXPORT

}  // namespace throng::detail
