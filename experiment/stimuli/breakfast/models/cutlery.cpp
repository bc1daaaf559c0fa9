#include "experiment/stimuli/breakfast/models/models.h"

namespace gazewright::experiment::breakfast {
namespace {

// A cross-section of a piece of cutlery whose long axis is y.
struct CrossSection {
  float y = 0;
  float left = 0;
  float right = 0;
  float z = 0;
  float half_thickness = 0;
  float concavity = 0;  // Depth of the centre below the edges.
};

CrossSection interpolateCrossSection(const CrossSection& a, const CrossSection& b, float t) {
  return {mix(a.y, b.y, t),
          mix(a.left, b.left, t),
          mix(a.right, b.right, t),
          mix(a.z, b.z, t),
          mix(a.half_thickness, b.half_thickness, t),
          mix(a.concavity, b.concavity, t)};
}

// Lofts a steel part through `cross_sections`, smoothed by Chaikin's corner cutting.
Part makeSteelPart(std::vector<CrossSection> cross_sections, Vec3 colour) {
  for (int pass = 0; pass < 3; ++pass) {
    std::vector<CrossSection> subdivided{cross_sections.front()};
    for (std::size_t i = 1; i < cross_sections.size(); ++i) {
      for (const float t : {0.25F, 0.75F})
        subdivided.push_back(interpolateCrossSection(cross_sections[i - 1], cross_sections[i], t));
    }
    subdivided.push_back(cross_sections.back());
    cross_sections = std::move(subdivided);
  }
  const Path2 section = makeCircle(20);
  const auto compute_vertex = [&](int ring, int point) {
    const CrossSection& cross_section = cross_sections[ring];
    const float section_x = section[point].x();
    return Vec3(mix(cross_section.right, cross_section.left, 0.5F + 0.5F * section_x), cross_section.y,
                cross_section.z + cross_section.half_thickness * section[point].y() -
                    cross_section.concavity * (1 - section_x * section_x));
  };
  return {makeLoftMesh(cross_sections.size(), section.size(), compute_vertex),
          [=](Vec3) { return Surface{.colour = colour, .gloss = 0.85F, .is_metal = true}; }};
}

// Returns a fork or spoon handle joined to `head`.
Part makeHandledPart(const std::vector<CrossSection>& head, Vec3 colour) {
  std::vector<CrossSection> cross_sections{{-10, 0, 0, 0.25F, 0},
                                           {-10, -0.95F, 0.95F, 0.25F, 0.2F},
                                           {-8, -1.15F, 1.15F, 0.3F, 0.22F},
                                           {-2.5F, -0.52F, 0.52F, 1.1F, 0.2F},
                                           {1.6F, -0.33F, 0.33F, 1.5F, 0.18F}};
  cross_sections.insert(cross_sections.end(), head.begin(), head.end());
  return makeSteelPart(cross_sections, colour);
}

}  // namespace

Model makeKnife(const ObjectAppearance& appearance) {
  return {makeSteelPart({{-11, 0.3F, 0.3F, 0.4F, 0},
                         {-11, -0.6F, 1.15F, 0.4F, 0.36F},
                         {-8.5F, -0.75F, 1.2F, 0.4F, 0.42F},
                         {-1.5F, -0.2F, 1.05F, 0.4F, 0.32F},
                         {-0.2F, -0.3F, 1.05F, 0.4F, 0.36F},
                         {0.2F, 0.4F, 0.4F, 0.4F, 0}},
                        appearance.colour),
          makeSteelPart({{-0.8F, 0, 1, 0.4F, 0.1F},
                         {0.1F, -0.2F, 1, 0.4F, 0.1F},
                         {0.5F, -1.4F, 1, 0.38F, 0.09F},
                         {5, -1.55F, 1, 0.25F, 0.09F},
                         {9, -1.1F, 1, 0.2F, 0.07F},
                         {11, 0.1F, 0.95F, 0.25F, 0.04F},
                         {11.1F, 0.6F, 0.6F, 0.25F, 0}},
                        appearance.colour)};
}

Model makeFork(const ObjectAppearance& appearance) {
  Model model{makeHandledPart({{2.9F, -0.5F, 0.5F, 1, 0.14F},
                               {3.9F, -1.45F, 1.45F, 0.5F, 0.1F, 0.15F},
                               {5.6F, -1.5F, 1.5F, 0.3F, 0.1F, 0.1F},
                               {5.7F, -1.4F, 1.4F, 0.25F, 0, 0.05F}},
                              appearance.colour)};
  for (const float x : {-1.25F, -0.42F, 0.42F, 1.25F}) {
    const float tip = 0.94F * x;
    model.push_back(makeSteelPart({{4.9F, x - 0.2F, x + 0.2F, 0.25F, 0.05F},
                                   {7, x - 0.27F, x + 0.27F, 0.25F, 0.12F},
                                   {10.1F, tip - 0.11F, tip + 0.11F, 1.1F, 0.06F}},
                                  appearance.colour));
  }
  return model;
}

Model makeSpoon(const ObjectAppearance& appearance) {
  return {makeHandledPart({{2.7F, -0.4F, 0.4F, 1.2F, 0.14F},
                           {3.4F, -1.7F, 1.7F, 1.05F, 0.07F, 0.55F},
                           {5.6F, -2.45F, 2.45F, 1.05F, 0.07F, 1.1F},
                           {8.2F, -1.85F, 1.85F, 1.1F, 0.07F, 0.75F},
                           {9.5F, -0.7F, 0.7F, 1.2F, 0.06F, 0.1F},
                           {9.5F, 0, 0, 1.2F, 0}},
                          appearance.colour)};
}

}  // namespace gazewright::experiment::breakfast
