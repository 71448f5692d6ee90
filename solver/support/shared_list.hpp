// A list whose copies share their pages, until one of them writes to a page.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace throng::detail {

template <class Item>
class SharedList {
 public:
  SharedList() = default;
  SharedList(const SharedList&) = delete;
  SharedList(SharedList&&) noexcept = default;
  SharedList& operator=(const SharedList&) = delete;
  SharedList& operator=(SharedList&&) noexcept = default;
  ~SharedList() = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Blank beyond the end.
  [[nodiscard]] const Item& operator[](std::size_t index) const {
    return page_at(index / page_size)[index % page_size];
  }

  /// Adds blank items.
  void grow(std::size_t size) {
    pages_.resize((size + page_size - 1) / page_size);
    size_ = size;
  }

  [[nodiscard]] Item& edit(std::size_t index) {
    Entry& entry = pages_[index / page_size];
    if (!entry.is_own) entry = {std::make_shared<Page>(page_at(index / page_size)), true};
    return (*entry.page)[index % page_size];
  }

  /// Gives up its pages for sharing. Call it before `copy`.
  void freeze() {
    for (Entry& entry : pages_) entry.is_own = false;
  }

  [[nodiscard]] SharedList copy() const {
    SharedList list;
    list.pages_ = pages_;
    list.size_ = size_;
    return list;
  }

  /// Calls `visit(index)` wherever the two lists' items differ. It looks only at the pages that they do not share.
  template <class Visit>
  void for_each_difference(const SharedList& other, Visit visit) const {
    for (std::size_t page = 0; page < std::max(pages_.size(), other.pages_.size()); ++page) {
      const Page& own = page_at(page);
      const Page& others = other.page_at(page);
      for (std::size_t i = 0; &own != &others && i < page_size; ++i) {
        if (own[i] != others[i]) visit(page * page_size + i);
      }
    }
  }

 private:
  static constexpr std::size_t page_size = 128;
  using Page = std::array<Item, page_size>;

  struct Entry {
    std::shared_ptr<Page> page;  ///< Null while it is blank.
    bool is_own = false;
  };

  [[nodiscard]] const Page& page_at(std::size_t page) const {
    static const Page blank{};
    return page < pages_.size() && pages_[page].page ? *pages_[page].page : blank;
  }

  std::vector<Entry> pages_;
  std::size_t size_ = 0;
};

}  // namespace throng::detail
