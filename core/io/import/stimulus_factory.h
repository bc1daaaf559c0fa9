#pragma once

#include <map>
#include <string>

#include "core/io/import/display_resolver.h"
#include "core/io/import/import_transaction.h"

namespace gazewright::inline core {

// Adds the stimuli of imported displays. A name gets a numeric suffix if it is used by an image with different pixels
// or AOIs, or by the substitute for a missing image from another directory.
class StimulusFactory {
 public:
  // `temporary_directory` receives the rendered screens, and must exist until `transaction` commits.
  StimulusFactory(ImportTransaction& transaction, Path temporary_directory);

  // Sets the image, its hashes and its placement in `presentation`.
  void assignStimulus(Presentation& presentation, const ScreenComposition& composition);

 private:
  [[nodiscard]] Stimulus getOrRenderFile(const ScreenComposition& composition);

  ImportTransaction* transaction_;
  Path temporary_directory_;
  std::map<std::string, Stimulus> file_cache_;
};

}  // namespace gazewright::inline core
