#pragma once

#include "core/io/readers/table_columns.h"

// Common to the exports of Tobii Studio and Tobii Pro Lab.
namespace gazewright::inline core {

struct TobiiEyeColumns {
  Eye eye = Eye::Mean;
  CsvReader::Column x;
  CsvReader::Column y;
  CsvReader::Column pupil;
  CsvReader::Column validity;
};

// Tobii's own columns describe the project, the recording and its dates, or the gaze. Only the user's are variables.
inline void excludeTobiiMetadata(TableColumns& columns) {
  columns.excludeFromVariables({"absolute",  "aoi",         "average",   "cam",       "client",    "computer",
                                "data1",     "data2",       "datetime",  "distance",  "export",    "eye",
                                "event",     "fixation",    "gaze",      "keypress",  "local",     "mapped",
                                "media",     "mouse",       "original",  "presented", "project",   "pupil",
                                "recording", "relativesac", "saccad",    "segment",   "stimuliid", "strictaverage",
                                "studio",    "timeline",    "timestamp", "viewport",  "webgroup"});
}

}  // namespace gazewright::inline core
