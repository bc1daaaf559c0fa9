#pragma once

#include "app/gui/widgets/form.h"

namespace gazewright::app {

// Rows for the subject's screen, shared by ScreenGeometry and by PartialScreenGeometry, whose values are optional.
inline constexpr const char* kAbsentScreenValue = "not given";

QDoubleSpinBox* addScreenField(Form& form, const QString& label, auto& value, const Form::Range& range,
                               int optional_decimals) {
  if constexpr (requires { value.has_value(); }) {
    return form.addNumberField(label, value, {0, range.high, range.unit, optional_decimals}, kAbsentScreenValue);
  } else {
    return form.addNumberField(label, value, range);
  }
}

std::array<QDoubleSpinBox*, 2> addScreenResolutionFields(Form& form, auto& width_px, auto& height_px) {
  const Form::Range range{200, 8192, " px"};
  form.addHeading("The subject's screen");
  return {addScreenField(form, "Width", width_px, range, 0), addScreenField(form, "Height", height_px, range, 0)};
}

std::array<QDoubleSpinBox*, 3> addScreenDimensionFields(Form& form, auto& screen) {
  const Form::Range range{50, 20000, " mm"};
  return {addScreenField(form, "Width of the lit area", screen.width_mm, range, 1),
          addScreenField(form, "Height of the lit area", screen.height_mm, range, 1),
          addScreenField(form, "Distance from the eye", screen.distance_mm, range, 0)};
}

}  // namespace gazewright::app
