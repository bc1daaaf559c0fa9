#pragma once

#include "core/io/readers/recording_builder.h"

namespace gazewright::inline core {

// Reads the tables of an ioHub file from `directory`, where extractHdf5Tables() wrote them.
void readIohubTables(const Path& directory, RecordingBuilder& builder);

}  // namespace gazewright::inline core
