#include "analysis/models/com/com_parameters.h"

#include <QCryptographicHash>
#include <QDataStream>
#include <QIODevice>
#include <format>
#include <opencv2/core.hpp>

#include "analysis/models/com/feature_extractor.h"
#include "core/base/error.h"

namespace gazewright::analysis::com {
namespace {

constexpr int kEdgeInputCount = std::tuple_size_v<EdgeFeatures>;
constexpr int kObjectInputCount = std::tuple_size_v<ObjectFeatures>;

// File layout: kMagic, kVersion and a newline; the SHA-256 of the payload; the payload as a QDataStream. Increment
// kVersion whenever the features change, because weights are valid only for the features used in training.
constexpr std::string_view kMagic = "Gazewright com weights ";
constexpr int kVersion = 1;
constexpr auto kHashAlgorithm = QCryptographicHash::Sha256;

std::string makeHeaderLine() { return std::format("{}{}\n", kMagic, kVersion); }

void setStreamFormat(QDataStream& stream) {
  stream.setVersion(QDataStream::Qt_6_4);
  stream.setFloatingPointPrecision(QDataStream::SinglePrecision);
}

// Defines the matrix order for both writing and reading.
void forEachMatrix(auto& parameters, auto visit) {
  for (auto* perceptron : {&parameters.recentring, &parameters.hypothesis, &parameters.recognition}) {
    visit(perceptron->input_mean, perceptron->input_mean.size());
    visit(perceptron->input_scale, perceptron->input_scale.size());
  }
  visit(parameters.combination, parameters.combination.size());
  for (auto& detector : parameters.novelty_detectors) {
    visit(detector.mean, cv::Size(kObjectInputCount, 1));
    visit(detector.scale, cv::Size(kObjectInputCount, 1));
    visit(detector.axes, cv::Size(kObjectInputCount, NoveltyDetector::kAxisCount));
  }
}

void writeStrings(QDataStream& out, const auto& strings) {
  QByteArrayList list;
  for (const std::string& text : strings) list.push_back(QByteArray::fromStdString(text));
  out << list;
}

std::vector<std::string> readStrings(QDataStream& in, std::size_t min_count, std::size_t max_count) {
  quint32 count = 0;
  in >> count;
  if (count < min_count || count > max_count)
    throw Error("name count is {}, expected {} to {}", count, min_count, max_count);
  std::vector<std::string> strings;
  for (QByteArray text; strings.size() < count && in.status() == QDataStream::Ok;
       strings.push_back(text.toStdString())) {
    in >> text;
  }
  return strings;
}

ComParameters readParameters(const QByteArray& payload) {
  QDataStream in(payload);
  setStreamFormat(in);
  auto classes = readStrings(in, 1, ComParameters::kMaxClasses);
  ComParameters parameters(std::move(classes), readStrings(in, 1, ComParameters::kMaxClasses));
  for (std::string& hash : readStrings(in, 0, payload.size())) parameters.image_hashes.insert(std::move(hash));
  in >> parameters.window_px >> parameters.min_background_fraction >> parameters.saccade_preference.mean_deg >>
      parameters.saccade_preference.sd_deg;
  for (Perceptron* perceptron : {&parameters.recentring, &parameters.hypothesis, &parameters.recognition}) {
    QByteArray weights;
    in >> weights;
    perceptron->network.loadWeights(weights.toStdString());
  }
  for (NoveltyDetector& detector : parameters.novelty_detectors)
    in >> detector.max_squared_distance >> detector.min_area_px;
  forEachMatrix(parameters, [&](cv::Mat1f& matrix, cv::Size size) {
    matrix.create(size);
    for (float& value : matrix) in >> value;
  });
  if (in.status() != QDataStream::Ok || !in.atEnd()) {
    throw Error("payload size is {} bytes, which does not match its class and group counts", payload.size());
  }
  return parameters;
}

}  // namespace

double SaccadePreference::computeLogLikelihood(double amplitude_deg) const {
  constexpr double kMinAmplitudeDeg = 0.01;
  const double scale = square(sd_deg) / mean_deg;
  return (mean_deg / scale - 1) * std::log(std::max(amplitude_deg, kMinAmplitudeDeg)) - amplitude_deg / scale;
}

ComParameters::ComParameters(std::vector<std::string> class_names, std::vector<std::string> group_names)
    : classes(std::move(class_names)),
      groups(std::move(group_names)),
      recentring(kEdgeInputCount, 80, 2, Perceptron::OutputType::Regression),
      hypothesis(kEdgeInputCount, 60, static_cast<int>(groups.size()), Perceptron::OutputType::Classification),
      recognition(kObjectInputCount, 50, static_cast<int>(classes.size()), Perceptron::OutputType::Classification),
      combination(static_cast<int>(groups.size()), static_cast<int>(classes.size()), 0.0F),
      novelty_detectors(classes.size()) {}

std::vector<float> ComParameters::combineScores(std::span<const float> group_probabilities,
                                                std::span<const float> class_probabilities) const {
  constexpr float kAlpha = 2;
  constexpr float kBeta = 0.5F;
  std::vector<float> scores(classes.size(), kAlpha);
  for (int k = 0; k < combination.cols; ++k) {
    for (int group = 0; group < combination.rows; ++group)
      scores[k] += combination(group, k) * group_probabilities[group];
    scores[k] *= class_probabilities[k] + kBeta;
  }
  return scores;
}

std::string toBytes(const ComParameters& parameters) {
  QByteArray payload;
  QDataStream out(&payload, QIODevice::WriteOnly);
  setStreamFormat(out);
  writeStrings(out, parameters.classes);
  writeStrings(out, parameters.groups);
  writeStrings(out, parameters.image_hashes);
  out << parameters.window_px << parameters.min_background_fraction << parameters.saccade_preference.mean_deg
      << parameters.saccade_preference.sd_deg;
  for (const Perceptron* perceptron : {&parameters.recentring, &parameters.hypothesis, &parameters.recognition}) {
    out << QByteArray::fromStdString(perceptron->network.serialiseWeights());
  }
  for (const NoveltyDetector& detector : parameters.novelty_detectors)
    out << detector.max_squared_distance << detector.min_area_px;
  forEachMatrix(parameters, [&](const cv::Mat1f& matrix, cv::Size /*size*/) {
    for (const float value : matrix) out << value;
  });
  return makeHeaderLine() + (QCryptographicHash::hash(payload, kHashAlgorithm) + payload).toStdString();
}

ComParameters parseParameters(std::string_view bytes, const std::string& source) {
  try {
    if (!bytes.starts_with(kMagic)) throw Error("invalid header, expected '{}'", kMagic);
    if (!bytes.starts_with(makeHeaderLine())) throw Error("unsupported format version, expected version {}", kVersion);
    const QByteArray body = QByteArrayView(bytes.substr(makeHeaderLine().size())).toByteArray();
    const QByteArray payload = body.mid(QCryptographicHash::hashLength(kHashAlgorithm));
    if (!body.startsWith(QCryptographicHash::hash(payload, kHashAlgorithm)))
      throw Error("corrupt file: SHA-256 mismatch");
    return readParameters(payload);
  } catch (const Error& error) {
    throw Error("{}: {}; fit the model com again, or delete the file to use the built-in weights", source,
                error.what());
  }
}

Path getParametersPath(const Path& model_directory) { return model_directory / "com.weights"; }

bool hasFittedParameters(const Path& model_directory) {
  return !model_directory.empty() && std::filesystem::exists(getParametersPath(model_directory));
}

std::shared_ptr<const ComParameters> loadParameters(const Path& model_directory) {
  if (hasFittedParameters(model_directory)) {
    const Path file = getParametersPath(model_directory);
    return std::make_shared<const ComParameters>(parseParameters(readBytes(file), file.string()));
  }
  static const auto builtin_parameters = std::make_shared<const ComParameters>(
      parseParameters(nn::readBuiltinWeights("com.weights"), "the built-in weights"));
  return builtin_parameters;
}

}  // namespace gazewright::analysis::com
