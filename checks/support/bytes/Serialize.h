#pragma once

#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

// A private binary form in which one build of the program passes values between its processes.
// A struct takes part by listing its members in `fields()`, or by being free of padding.

namespace indexlint::support {
namespace serialization {

template <typename T>
concept HasFields = requires(T value) { value.fields(); };

template <typename T>
concept Vector = requires(T items) { items.emplace_back(); };

template <typename T>
concept PlainBytes = !HasFields<T> && !Vector<T> && std::has_unique_object_representations_v<T>;

class Writer {
public:
  std::string bytes;

  template <PlainBytes T> void write(const T &value) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
  }
  template <HasFields T> void write(const T &value) {
    // fields() only gathers references; nothing is written through them here.
    std::apply([this](const auto &...member) { (write(member), ...); },
               const_cast<T &>(value).fields());
  }
  void write(const std::string &text) {
    write(static_cast<uint32_t>(text.size()));
    bytes += text;
  }
  template <Vector T> void write(const T &items) {
    write(static_cast<uint32_t>(items.size()));
    for (const typename T::value_type &item : items)
      write(item);
  }
  template <typename T> void write(const std::optional<T> &item) {
    write(static_cast<uint8_t>(item.has_value()));
    if (item)
      write(*item);
  }
};

class Reader {
public:
  explicit Reader(llvm::StringRef bytes) : rest(bytes) {}

  bool readEverything() const { return !wasShort && rest.empty(); }

  template <PlainBytes T> void read(T &value) {
    if (const llvm::StringRef taken = take(sizeof value); !wasShort)
      std::memcpy(&value, taken.data(), sizeof value);
  }
  template <HasFields T> void read(T &value) {
    std::apply([this](auto &...member) { (read(member), ...); }, value.fields());
  }
  void read(std::string &text) { text = take(readCount()); }
  template <Vector T> void read(T &items) {
    items.resize(readCount());
    for (auto &item : items)
      read(item);
  }
  template <typename T> void read(std::optional<T> &item) {
    uint8_t isPresent = 0;
    read(isPresent);
    if (isPresent != 0)
      read(item.emplace(T{}));
  }

private:
  llvm::StringRef take(size_t count) {
    wasShort = wasShort || count > rest.size();
    const llvm::StringRef taken = rest.take_front(count);
    rest = rest.drop_front(taken.size());
    return taken;
  }
  size_t readCount() {
    uint32_t count = 0;
    read(count);
    wasShort = wasShort || count > rest.size();
    return wasShort ? 0 : count;
  }

  llvm::StringRef rest;
  bool wasShort = false;
};

} // namespace serialization

template <typename T> std::string serialize(const T &value) {
  serialization::Writer writer;
  writer.write(value);
  return std::move(writer.bytes);
}

/// Nothing if the bytes are cut short or too long.
template <typename T> std::optional<T> deserialize(llvm::StringRef bytes) {
  serialization::Reader reader(bytes);
  T value{};
  reader.read(value);
  return reader.readEverything() ? std::optional(std::move(value)) : std::nullopt;
}

} // namespace indexlint::support
