#pragma once

#include "experiment/design/new_study.h"

namespace gazewright::experiment {

// ChangeDetection is the paper's protocol. The others are custom tasks.
enum class StudyTemplate { ChangeDetection, Flicker, VisualSearch, FreeViewing };
inline constexpr EnumNames<StudyTemplate, 4> kStudyTemplates{
    {"change-detection", "flicker", "visual-search", "free-viewing"}};

[[nodiscard]] ProtocolSettings makeTemplateProtocol(StudyTemplate study_template, Language language);

// Creates a study that runs as made, from `options.pair_count` generated scenes, plus practice for Flicker and
// VisualSearch. `options.protocol` is from `makeTemplateProtocol`, possibly edited. With a `pair_count` of 0, it has no
// trials. Requires `directory` to be absent or empty, and leaves it unchanged on failure or cancellation.
void createTemplateStudy(const Path& directory, StudyTemplate study_template, const NewStudyOptions& options,
                         const Progress& progress = {});

}  // namespace gazewright::experiment
