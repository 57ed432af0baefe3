// A growable array. std::vector costs three times the steps in a constant evaluation, and a tenth of the library's time
// to include.
#pragma once

#include <type_traits>

namespace sdfgxx::detail {

template <class T>
  requires std::is_object_v<T>
class list {
 public:
  constexpr list() = default;
  constexpr explicit list(int size) : items_(size > 0 ? new T[unsigned(size)]() : nullptr), size_(size), room_(size) {}
  constexpr list(const T* items, int size, int spare = 0) : size_(size), room_(size + spare) {
    if (room_ > 0) items_ = new T[unsigned(room_)];
    for (int i = 0; i < size; ++i) items_[i] = items[i];
  }
  constexpr list(const list& other) : list(other.items_, other.size_) {}
  constexpr list(list&& other) noexcept : items_(other.items_), size_(other.size_), room_(other.room_) {
    other.items_ = nullptr;
    other.size_ = other.room_ = 0;
  }
  constexpr list& operator=(const list& other) {
    if (this != &other) *this = list(other);
    return *this;
  }
  // It frees the old items itself: after `= {}`, nvcc never destroys the right side.
  constexpr list& operator=(list&& other) noexcept {
    if (this == &other) return *this;
    if (items_ != nullptr) release();
    items_ = other.items_;
    size_ = other.size_;
    room_ = other.room_;
    other.items_ = nullptr;
    other.size_ = other.room_ = 0;
    return *this;
  }
  constexpr ~list() {
    if (items_ != nullptr) release();
  }

  constexpr int size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr T& operator[](int i) { return items_[i]; }
  constexpr const T& operator[](int i) const { return items_[i]; }
  constexpr T& back() { return items_[size_ - 1]; }
  constexpr const T& back() const { return items_[size_ - 1]; }
  constexpr T* begin() { return items_; }
  constexpr T* end() { return items_ + size_; }
  constexpr const T* begin() const { return items_; }
  constexpr const T* end() const { return items_ + size_; }

  // Returns the new item's position. References to other items do not survive it.
  constexpr int push(T item) {
    if (size_ == room_) grow();
    items_[size_] = static_cast<T&&>(item);
    return size_++;
  }
  constexpr void append(const list& other) {
    for (const T& item : other) push(item);
  }
  constexpr void truncate(int size) { size_ = size; }
  constexpr void pop() { --size_; }

  constexpr bool contains(const T& wanted) const {
    for (int i = 0; i < size_; ++i)
      if (items_[i] == wanted) return true;
    return false;
  }

 private:
  constexpr void grow() {
    const int room = 2 * room_ + 4;
    T* const larger = new T[unsigned(room)];
    for (int i = 0; i < size_; ++i) larger[i] = static_cast<T&&>(items_[i]);
    if (items_ != nullptr) release();
    items_ = larger;
    room_ = room;
  }

  constexpr void release() {
#ifdef __NVCC__
    // In a constant evaluation nvcc destroys the items of no array but a local one, so they are emptied first.
    if constexpr (!std::is_trivially_destructible_v<T>)
      for (int i = 0; i < room_; ++i) items_[i] = T{};
#endif
    delete[] items_;
  }

  T* items_ = nullptr;
  int size_ = 0;
  int room_ = 0;
};

}  // namespace sdfgxx::detail
