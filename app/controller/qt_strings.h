#pragma once

#include <QStringList>
#include <ranges>
#include <string_view>

#include "core/base/files.h"

namespace gazewright::app {

[[nodiscard]] inline QString toQString(std::string_view text) { return QString::fromUtf8(QByteArrayView(text)); }
[[nodiscard]] inline QString pathToQString(const Path& path) { return toQString(path.string()); }

// Converts the `projection` of each element of `values`.
template <typename Projection = std::identity>
[[nodiscard]] QStringList toQStringList(std::ranges::input_range auto&& values, Projection projection = {}) {
  QStringList texts;
  for (const auto& value : values) texts.push_back(toQString(std::invoke(projection, value)));
  return texts;
}

}  // namespace gazewright::app
