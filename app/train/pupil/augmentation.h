#pragma once

#include "app/train/pupil/eye_example.h"

// Augmentations that degrade a clean eye image to resemble a real camera frame. Glare and noise are limited to a
// fraction of `pupil_contrast`, the intensity step at the pupil's edge, so that the pupil remains visible.
namespace gazewright::train {

// Adds distractors around the eye: the face boundary against a background, spectacle frames, nostrils and moles.
void addSurroundings(tracker::GreyImage& image, Point eye_px, double px_per_mm, Random& random);

// Adds reflections on the cornea and on any spectacles. Marks a mostly covered pupil as Ambiguous.
void addReflections(EyeExample& example, double px_per_mm, double pupil_contrast, bool has_spectacles, Random& random);

// Simulates a lens and a sensor: uneven illumination, exposure, blur, sharpening, noise, denoising and compression.
void applyCameraEffects(EyeExample& example, double pupil_contrast, Random& random);

}  // namespace gazewright::train
