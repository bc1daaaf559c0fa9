#pragma once

#include "core/base/table.h"

// Columns that mean the same in several tables and fit reports. The tables' initialisers copy them, and not every
// linker preserves the initialisation order of inline variables. So each unit has its own, and a function in a header
// that reads them is static.
// NOLINTBEGIN(bugprone-throwing-static-initialization): only a failed allocation at start-up can throw.
namespace gazewright::analysis::columns {

const Column kImage{"image", "The image's file name"};
const Column kSubject{"subject", "The subject's id, or a model's name"};
const Column kSitting{"sitting", "The number of the subject's sitting"};
const Column kTrial{"trial", "The trial's number in the study's list"};
const Column kPhase{"phase", "memorize (scene A, or an imported display), distractor or search (scene B)"};
const Column kScreen{"screen", "The screen's name: as phase, but stimulus for an imported display"};
const Column kDisplay{"display", "Its number, from 1, among the trial's displays of this screen"};
const Column kViewer{
    "viewer",
    "The scanpath's label in figures and in tables of pairs. A second viewing of an image by one subject ends in #2, "
    "even if the first is excluded. Beside a model of the same name, a subject's label starts with subject:"};
const Column kViewers{"viewers", "subjects, for all of them pooled, or a model's name"};
const Column kLevel{"level",
                    "What counts as one state: object, colour, shape or, if it is asked for, class. Across "
                    "images, states are pooled by "
                    "name, and AOIs that are only numbered by class"};
const Column kAoi{"aoi", "The AOI's name, or background"};
const Column kFrom{"from", "The states at the two ends of a transition"};
const Column kTo{"to", Unit(), kFrom.description};
const Column kMetric{"metric", "The measure's name"};
const Column kSelector{"selector", "How the predictor's points were chosen"};
const Column kRole{"role", "ceiling, top anchor, model, baseline, bottom anchor or chance"};
const Column kMean{"mean", "The mean over images of the mean on each"};
const Column kLow{"low", "The ends of the 95% bootstrap interval over subjects and images"};
const Column kHigh{"high", Unit(), kLow.description};
const Column kSd{"sd", "The standard deviation of the single values"};
const Column kCount{"count", "The number of values"};
const Column kMissing{"missing", "The number of values that are undefined, and so left out"};
const Column kImages{"images", "The number of images with a value"};
const Column kFittedImages{"fitted_images",
                           "How many of the images with a value the model was fitted to. These flatter its score"};
const Column kFitted{"fitted", "1 if the model was fitted to this image"};
const Column kOnsetsEstimated{"onsets_estimated",
                              "1 if the scanpath came without onsets. They are then sums of the durations "
                              "before, which leave out saccades. Always 1 for a model"};
const Column kExcluded{"excluded", "Why it is left out of results; empty if it counts"};
const Column kAccuracyDeg{"accuracy", kDegrees,
                          "The mean angle from gaze to target at validation, without drift correction"};
const Column kRmsS2sDeg{"rms_s2s", kDegrees,
                        "Precision: the root mean square of the steps between samples, while gaze rests"};
const Column kDataLoss{"data_loss", "The share of the time without gaze"};
const Column kSimulated{"simulated", "1 if the row holds data of a simulated subject"};
const Column kSimulatedSubjects{"simulated_subjects", "The number of simulated subjects with a scanpath that counts"};
const Column kPupilUnit{"pupil_unit",
                        "px (of the eye camera), mm, mm2, eyelink, eyelink_area, eyelink_diameter or arbitrary. Do not "
                        "pool different units"};
const Column kMap{"map", "The model that gives the map, and what it responds to"};
const Column kMapTitle{"title", Unit(), kMap.description};

}  // namespace gazewright::analysis::columns
// NOLINTEND(bugprone-throwing-static-initialization)
