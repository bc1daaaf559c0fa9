#pragma once

#include "core/base/json.h"

// The differences of format version 1 in a session's JSON. Include it in .cpp files only.
namespace gazewright::inline core {

// Converts `session`, an object with the keys "header" and "trials", from format version 1 to 2.
void upgradeSessionJson(Json& session);

}  // namespace gazewright::inline core
