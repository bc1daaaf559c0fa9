#pragma once

#include <QWidget>
#include <memory>

#include "core/io/import/import_preview.h"

namespace gazewright::app {

// Draws one trial of a recording as it would be imported: the screen, its AOIs and the gaze samples.
class TrialPreview final : public QWidget {
 public:
  TrialPreview();

  void setPreview(std::shared_ptr<const ImportPreview> preview);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::shared_ptr<const ImportPreview> preview_;
};

}  // namespace gazewright::app
