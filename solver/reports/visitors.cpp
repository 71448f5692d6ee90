#include "solver/reports/visitors.hpp"

#include <vector>

#include "solver/ranks/spread.hpp"

namespace throng::detail {

Visitors::Visitors(Spread* spread, const BodyTable& bodies, FunctionRef<Invite> list) {
  if (spread == nullptr) return;
  spread->dismiss();
  std::vector<std::uint32_t> slots;
  list([&](std::uint32_t slot) {
    if (bodies.row_of_slot(slot) == BodyTable::elsewhere) slots.push_back(slot);
  });
  sort_and_thin(slots);
  spread->borrow_slots(slots);
  if (!slots.empty()) host_ = spread;
}

Visitors::~Visitors() {
  if (host_ != nullptr) host_->shed();
}

}  // namespace throng::detail
