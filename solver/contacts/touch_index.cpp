#include "solver/contacts/touch_index.hpp"

#include <algorithm>
#include <iterator>

namespace throng::detail {

void TouchIndex::extend(std::span<const Touch> touches, std::size_t first) {
  for (end_ = std::max(end_, first); end_ < touches.size(); ++end_) {
    const Touch& touch = touches[end_];
    places_.make_room(2);
    places_.add(touch.a.index(), static_cast<std::uint32_t>(end_));
    if (touch.b.kind() != ShapeKind::plane) places_.add(touch.b.index(), static_cast<std::uint32_t>(end_));
  }
}

void TouchIndex::find(std::uint32_t slot, std::span<const Touch> touches, std::vector<Touch>& found) const {
  const std::ptrdiff_t before = std::ssize(found);
  places_.for_each(slot, [&](std::uint32_t place) { found.push_back(touches[place]); });
  std::reverse(found.begin() + before, found.end());
}

void SharedTouchIndex::find(std::uint32_t slot, std::span<const Touch> touches, std::vector<Touch>& found) const {
  constexpr std::size_t longest_without_index = 32;  // A world may have a million islands of one body.
  if (touches.size() <= longest_without_index) {
    std::ranges::copy_if(touches, std::back_inserter(found), [&](const Touch& touch) {
      return touch.a.index() == slot || (touch.b.kind() != ShapeKind::plane && touch.b.index() == slot);
    });
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (!index_) index_ = std::make_unique<TouchIndex>();
  index_->extend(touches);
  index_->find(slot, touches, found);
}

}  // namespace throng::detail
