#include "experiment/stimuli/breakfast/render/table_top.h"

#include "experiment/stimuli/breakfast/render/noise.h"

namespace gazewright::experiment::breakfast {
namespace {

// The low-frequency texture is interpolated over runs of this many pixels.
constexpr int kRunPx = 12;

// `detail` attenuates the highest frequencies on screens that cannot resolve them.
float sampleWoodGrain(float u_cm, float v_cm, float ring, float detail) {
  const float phase = ring - floorToInt(ring);
  const float late_wood = phase * phase * smoothstep(1, 0.8F, phase);
  return 0.03F - 0.13F * late_wood + 0.05F * detail * sampleNoise(u_cm * 0.45F, v_cm * 7);
}

float sampleWeave(float u_cm, float v_cm, float detail) {
  return 0.028F * detail * (sampleNoise(u_cm * 0.9F, v_cm * 7) + sampleNoise(v_cm * 0.9F + 50, u_cm * 8));
}

}  // namespace

TableTop::TableTop(Random random) {
  constexpr std::array kWoods{0xcdb491U, 0xb99c78U, 0x7d5f48U, 0xa39684U, 0x967658U};
  constexpr std::array kCloths{0xd2cabaU, 0xb3aea6U, 0x7d7f84U};
  is_wood_ = random.sampleBernoulli(0.68);
  colour_ =
      decodeRgb(is_wood_ ? kWoods[random.sampleIndex(kWoods.size())] : kCloths[random.sampleIndex(kCloths.size())]);
  colour_ *= random.sampleUniform(0.92, 1.05);
  plank_width_cm_ = random.sampleUniform(13, 19);
  const float angle = random.sampleUniform(-0.14, 0.14);
  grain_direction_ = {std::cos(angle), std::sin(angle)};
  offset_cm_.setX(random.sampleUniform(0, 200));
  offset_cm_.setY(random.sampleUniform(0, 200));
}

TableTop::CoarseTexture TableTop::sampleCoarseWood(Vec2 position, int plank_index) const {
  const float u_cm = position.x() + 37.7F * (plank_index % 50);
  const float v_cm = position.y();
  return {.shade = 0.08F * sampleNoise(plank_index * 7.0F, 3) + 0.05F * sampleNoise(u_cm * 0.02F, v_cm * 0.35F) +
                   0.03F * sampleNoise(u_cm * 0.05F, v_cm * 1.4F),
          .displacement_cm = 4.5F * sampleNoise(u_cm * 0.022F, v_cm * 0.11F) +
                             0.5F * sampleNoise(u_cm * 0.07F, v_cm * 0.6F) +
                             0.08F * sampleNoise(u_cm * 0.6F, v_cm * 1.5F)};
}

TableTop::CoarseTexture TableTop::sampleCoarseCloth(Vec2 position) const {
  const float wave = sampleNoise(position.x() * 0.07F, position.y() * 0.1F);
  // A grid of folds, each lit on one side and shaded on the other.
  const auto compute_fold_shade = [&](float coordinate) {
    const float offset = std::remainder(coordinate + 0.4F * wave, 3 * plank_width_cm_);
    return offset / (0.3F + offset * offset) * smoothstep(12, 0, std::abs(offset));
  };
  const float crumple =
      sampleNoise(position.x() * 0.16F + position.y() * 0.12F + wave, position.y() * 0.3F - position.x() * 0.1F);
  return {.shade = 0.018F * wave + 0.016F * crumple +
                   0.04F * (compute_fold_shade(position.x()) + compute_fold_shade(position.y())),
          .displacement_cm = 0.2F * wave};
}

QImage TableTop::renderImage(QSize size_px, float px_per_cm, const Lighting& lighting) const {
  QImage image(size_px, QImage::Format_RGB32);
  const Vec3 value = computeSqrt(colour_ * lighting.computeTableIrradiance()) * 255;
  // Dark grain is redder as well as darker.
  const Vec3 response = value * (is_wood_ ? Vec3(0.85F, 1.05F, 1.3F) : makeGrey(1));
  const float detail = saturate(px_per_cm / 16);
  const float seam_cm = std::max(0.11F, 1 / px_per_cm);
  const Vec2 centre_px(size_px.width() / 2.0F, size_px.height() / 2.0F);
  const Vec2 to_window = projectToImage(lighting.getWindowDirection() * Vec3(1, 1, 0));
  const auto to_table_position = [&](int x, int y) {
    const Vec2 unrotated = (Vec2(x, y) - centre_px) / Vec2(px_per_cm, px_per_cm * kToCamera.z());
    return Vec2(Vec2::dotProduct(unrotated, grain_direction_),
                unrotated.y() * grain_direction_.x() - unrotated.x() * grain_direction_.y()) +
           offset_cm_;
  };
  const auto sample_coarse_texture = [&](int x, int y, int plank_index) {
    CoarseTexture texture =
        is_wood_ ? sampleCoarseWood(to_table_position(x, y), plank_index) : sampleCoarseCloth(to_table_position(x, y));
    const Vec2 radial = (Vec2(x, y) - centre_px) / computeLength(centre_px.x(), centre_px.y());
    texture.shade += 0.1F * Vec2::dotProduct(radial, to_window) - 0.1F * radial.lengthSquared();
    return texture;
  };
  const Vec2 step = to_table_position(1, 0) - to_table_position(0, 0);
  for (int y = 0; y < size_px.height(); ++y) {
    auto* row = reinterpret_cast<QRgb*>(image.scanLine(y));
    const Vec2 row_start = to_table_position(0, y);
    int run_start = -kRunPx;
    int run_plank_index = std::numeric_limits<int>::min();
    CoarseTexture from;
    CoarseTexture to;
    for (int x = 0; x < size_px.width(); ++x) {
      const Vec2 position = row_start + step * x;
      const float plank_coordinate = position.y() / plank_width_cm_;
      const int plank_index = is_wood_ ? floorToInt(plank_coordinate) : 0;
      if (x == run_start + kRunPx || plank_index != run_plank_index) {
        from = plank_index == run_plank_index ? to : sample_coarse_texture(x, y, plank_index);
        to = sample_coarse_texture(x + kRunPx, y, plank_index);
        run_start = x;
        run_plank_index = plank_index;
      }
      const float t = static_cast<float>(x - run_start) / kRunPx;
      const float displacement = mix(from.displacement_cm, to.displacement_cm, t);
      float shade = mix(from.shade, to.shade, t);
      if (is_wood_) {
        shade += sampleWoodGrain(position.x(), position.y() + 0.15F * displacement,
                                 (position.y() + displacement) * 1.25F, detail);
        shade -= 0.4F * detail *
                 smoothstep(seam_cm, 0, (0.5F - std::abs(plank_coordinate - plank_index - 0.5F)) * plank_width_cm_);
      } else {
        shade += sampleWeave(position.x() + displacement, position.y() + displacement, detail);
      }
      row[x] = packPixel(value + response * std::max(shade, -0.7F));
    }
  }
  return image;
}

}  // namespace gazewright::experiment::breakfast
