#include "meanfree/domain/column.hpp"

namespace meanfree {

const BufferBase& Column::base() const {
  return *std::visit([](const BufferBase& buffer) { return &buffer; }, numbers);
}

Column Column::like(const std::string& name) const {
  return std::visit([&]<class T>(const Buffer<T>&) { return Column(Buffer<T>(device(), name, 0), components); },
                    numbers);
}

Index Column::item_bytes() const {
  return components * std::visit([]<class T>(const Buffer<T>&) { return Index{sizeof(T)}; }, numbers);
}

void Column::reserve(Index items) {
  std::visit([&](auto& buffer) { meanfree::reserve(buffer, items * components); }, numbers);
}

void Column::read(Range items, void* to) const {
  const auto count = static_cast<std::size_t>(items.size() * components);
  std::visit(
      [&]<class T>(const Buffer<T>& buffer) { buffer.read(items.begin * components, {static_cast<T*>(to), count}); },
      numbers);
}

void Column::write(Range items, const void* from) {
  const auto count = static_cast<std::size_t>(items.size() * components);
  std::visit(
      [&]<class T>(Buffer<T>& buffer) { buffer.write(items.begin * components, {static_cast<const T*>(from), count}); },
      numbers);
}

void Column::copy(Index to, const Column& from, Range items) {
  std::visit(
      [&]<class T>(Buffer<T>& buffer) {
        buffer.copy(to * components, std::get<Buffer<T>>(from.numbers),
                    {items.begin * components, items.end * components});
      },
      numbers);
}

void Column::clear(Range items) {
  std::visit([&](auto& buffer) { buffer.fill({items.begin * components, items.end * components}, 0); }, numbers);
}

Column& SpareColumns::like(const Column& column, Index items, std::size_t number) {
  const std::pair key(column.numbers.index(), number);
  // Its reports should name the column.
  if (column.device().info().kind == DeviceKind::checked) columns_.erase(key);
  if (!columns_.contains(key)) columns_.emplace(key, column.like(column.name() + ", on its way"));
  Column& spare = columns_.at(key);
  spare.components = column.components;
  spare.reserve(items);
  return spare;
}

}  // namespace meanfree
