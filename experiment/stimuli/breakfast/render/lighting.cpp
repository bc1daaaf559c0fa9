#include "experiment/stimuli/breakfast/render/lighting.h"

#include "core/geometry/point.h"

namespace gazewright::experiment::breakfast {
namespace {

// Reflections use a near viewpoint, so that they vary across flat faces.
Vec3 computeViewDirection(Vec3 position) { return normalize(kToCamera * 42 - position); }

// Schlick's approximation, for glaze and glass.
float computeFresnel(float view_cosine) {
  const float complement = 1 - view_cosine;
  return 0.04F + 0.96F * complement * complement * complement * complement * complement;
}

// Compresses highlights with a soft knee instead of clipping them.
Vec3 applyToneMapping(Vec3 light) {
  const auto apply_knee = [](float value) {
    const float excess = std::max(value - 0.7F, 0.0F);
    return std::max(value, 0.0F) - excess + 0.3F * excess / (excess + 0.3F);
  };
  return {apply_knee(light.x()), apply_knee(light.y()), apply_knee(light.z())};
}

}  // namespace

Lighting::Lighting(Random random, Vec3 table_colour) : table_colour_(table_colour) {
  const float side = random.sampleBernoulli(0.6) ? -1 : 1;
  const Point azimuth = makeUnitVector(toRadians(random.sampleUniform(-38, 8)));
  const Point elevation = makeUnitVector(toRadians(random.sampleUniform(43, 54)));
  to_window_ = Vec3(side * azimuth.x * elevation.x, azimuth.y * elevation.x, elevation.y);
  window_right_ = normalize(Vec3::crossProduct(to_window_, {0, 0, 1}));
  window_up_ = Vec3::crossProduct(window_right_, to_window_);
  const float colour_shift = random.sampleUniform(0, 0.07);
  window_light_ = Vec3(1 + colour_shift, 1, 1 - 1.5F * colour_shift) * random.sampleUniform(0.8, 0.94);
  room_light_ = Vec3(0.97F, 1, 1.05F) * random.sampleUniform(0.35, 0.41);
  room_phase_ = random.sampleUniform(8, 9);
}

Vec3 Lighting::computeTableIrradiance() const { return window_light_ * to_window_.z() + room_light_; }

float Lighting::sampleWindow(Vec3 ray, float blur) const {
  const float forward = dot(ray, to_window_);
  if (forward < 0.2F) return 0;
  const float horizontal = std::abs(dot(ray, window_right_)) / forward;
  const float vertical = dot(ray, window_up_) / forward;
  const float panes = smoothstep(0.42F + blur, 0.42F - blur, horizontal) *
                      smoothstep(0.5F + blur, 0.5F - blur, std::abs(vertical + 0.15F));
  const float glazing_bar = smoothstep(0.02F + blur, 0, horizontal) * smoothstep(0.2F, 0, blur);
  // The sky is brightest near the bottom of the window, and the surrounding wall glows.
  const float sky = panes * (1 - 0.8F * glazing_bar) * (0.85F - 0.6F * vertical) / (1 + 4 * blur);
  const float glow = 0.07F / (1 + 4 * (horizontal * horizontal + vertical * vertical));
  return (std::max(sky, 0.0F) + glow) * smoothstep(0.2F, 0.6F, forward);
}

Vec3 Lighting::sampleRoom(Vec3 ray, float contrast) const {
  // Curved light and dark bands, so that flat surfaces reflect both at any orientation.
  const float stripe = room_phase_ + ray.x() * (1.1F + 0.7F * ray.y()) + ray.z() * (0.6F + 0.6F * ray.z());
  const float bands = std::abs(2 * (stripe - static_cast<int>(stripe)) - 1);
  const float walls = mix(0.6F, 0.22F + 0.9F * smoothstep(-0.05F, 0.85F, bands), contrast);
  const float above = walls * (0.45F + 0.75F * saturate(ray.z() * 1.4F));
  return mix(table_colour_ * 0.7F, makeGrey(above), smoothstep(-0.12F, 0.08F, ray.z()));
}

Vec3 Lighting::shadeOpaque(const Surface& surface, const SurfacePoint& surface_point) const {
  const Vec3 normal = normalize(surface_point.normal + surface.bump);
  const Vec3 to_eye = computeViewDirection(surface_point.position);
  const float view_cosine = saturate(dot(normal, to_eye));
  const Vec3 reflected_ray = normal * (2 * view_cosine) - to_eye;
  const float roughness = 1 - surface.gloss;
  const Vec3 highlight = window_light_ * (sampleWindow(reflected_ray, 0.07F + 0.9F * roughness * roughness) *
                                          surface_point.window_visibility);
  // Wrap lighting: the window is an area light, so it reaches slightly past the terminator.
  const float direct = saturate((dot(normal, to_window_) + 0.15F) / 1.15F) * surface_point.window_visibility;
  if (surface.is_metal) {
    const Vec3 environment = sampleRoom(reflected_ray, surface.gloss) * surface_point.room_visibility;
    return applyToneMapping(surface.colour *
                            (environment * environment * 0.52F + highlight * 2.2F + window_light_ * (0.24F * direct)));
  }
  const Vec3 bounce = table_colour_ * (0.3F - 0.3F * normal.z());
  const Vec3 ambient =
      (room_light_ * (0.62F + 0.2F * normal.z() + 0.24F * view_cosine) + bounce) * surface_point.room_visibility;
  const Vec3 diffuse = surface.colour * (window_light_ * direct + ambient);
  if (surface.gloss == 0) return applyToneMapping(diffuse);
  const Vec3 reflected = sampleRoom(reflected_ray, surface.gloss) *
                         (surface_point.room_visibility * std::min(computeFresnel(view_cosine), 0.4F));
  return applyToneMapping(diffuse + (reflected + highlight * 0.95F) * surface.gloss);
}

LightTransfer Lighting::shadeGlass(const Surface& surface, const SurfacePoint& surface_point) const {
  const Vec3 to_eye = computeViewDirection(surface_point.position);
  const float cosine = dot(surface_point.normal, to_eye);
  const Vec3 reflected_ray = surface_point.normal * (2 * cosine) - to_eye;
  const float view_cosine = std::abs(cosine);
  // Internal reflection shows the room, most strongly where the wall is thick or viewed at a grazing angle.
  const float edge = smoothstep(0.5F, 0, view_cosine);
  const float internal_reflection = saturate(0.02F + 0.5F * edge * edge + 0.3F * surface.gloss);
  const Vec3 upward_ray(reflected_ray.x(), reflected_ray.y(), std::abs(reflected_ray.z()));
  const Vec3 environment = sampleRoom(upward_ray, 1);
  const float streak = sampleWindow(upward_ray, 0.05F);
  const Vec3 tint = surface.colour * surface.colour;
  return {.reflected_light = environment * environment * tint * internal_reflection +
                             window_light_ * (streak * (0.1F + 0.8F * internal_reflection)),
          .transmittance = surface.colour * (1 - saturate(1.45F * internal_reflection)),
          .refraction_cm = projectToImage(surface_point.normal) * (cosine > 0 ? -1 : 1) * (1 - view_cosine) *
                           (0.5F + 2 * surface.gloss)};
}

}  // namespace gazewright::experiment::breakfast
