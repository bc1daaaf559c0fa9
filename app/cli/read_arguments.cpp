#include "app/cli/read_arguments.h"

#include <format>

namespace gazewright::app {

std::vector<Argument> ReadArguments::appendReadArguments(std::vector<Argument> command_arguments) {
  command_arguments.insert(
      command_arguments.end(),
      {{"--map", &assignments_,
        "Column mapping for a plain table, such as time=T,x=GX,y=GY,time_unit=s; see docs/importing.md"},
       {"--mapping", &mapping_file_, "A saved mapping, which --map adds to"},
       {"--save-mapping", &mapping_output_file_, "Save the mapping to this file"},
       {"--trial-start", &options_.trial_start_pattern, "A regular expression for the message that starts a trial"},
       {"--trial-end", &options_.trial_end_pattern, "A regular expression for the message that ends a trial"},
       {"--image-message", &options_.image_message_pattern,
        "A regular expression for the message that names the image"},
       {"--image-variable", &options_.image_variable, "The trial variable that names the image"}});
  return command_arguments;
}

ReadOptions ReadArguments::makeReadOptions() const {
  ReadOptions read_options = options_;
  if (!mapping_file_.empty()) read_options.mapping = readColumnMapping(mapping_file_);
  try {
    for (const std::string& assignment : assignments_) read_options.mapping.applyAssignment(assignment);
  } catch (const Error& error) {
    throw UsageError(std::format("--map: {}", error.what()));
  }
  if (!mapping_output_file_.empty()) writeColumnMapping(mapping_output_file_, read_options.mapping);
  return read_options;
}

}  // namespace gazewright::app
