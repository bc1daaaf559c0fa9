#include "analysis/models/com/com_model.h"

#include <gmock/gmock.h>

#include <QPainter>
#include <deque>
#include <format>
#include <set>

#include "analysis/evaluation/fitting/model_fit.h"
#include "analysis/models/com/trace.h"
#include "core/base/random.h"
#include "core/storage/images.h"
#include "tests/support/files.h"

namespace gazewright::analysis {
namespace {

using testing::Each;

class ComModelTest : public testing::Test {
 protected:
  ViewedImage addImage(const QImage& image, std::vector<Aoi> aois = {}) {
    const Path path = temp_directory / std::format("{}.bmp", stimuli.size());
    EXPECT_TRUE(image.save(path.c_str()));
    return {&stimuli.emplace_back(Stimulus{path, getImageSize(image), computeFileHash(path), {}, "", std::move(aois)})};
  }

  static QImage makeUniformImage(Size size, QColor colour, QImage::Format format = QImage::Format_RGB32) {
    QImage image(size.width, size.height, QImage::Format_RGB32);
    image.fill(colour);
    return image.convertToFormat(format);
  }

  // Two classes differ only in colour, and two only in shape.
  ViewedImage addSyntheticScene() {
    QImage image = makeUniformImage({400, 300}, QColor(150, 140, 120));
    QPainter painter(&image);
    std::vector<Aoi> aois;
    std::array names{"red block", "blue block", "blue bar"};
    random.shuffle(names);
    for (const std::string name : names) {
      const bool is_bar = name.ends_with("bar");
      const QRect box(30 + 130 * aois.size() + random.sampleIndex(30), 20 + random.sampleIndex(170), is_bar ? 20 : 44,
                      is_bar ? 90 : 44);
      painter.fillRect(box, name.starts_with("red") ? QColor(200, 40, 40) : QColor(40, 70, 200));
      aois.push_back({.name = name, .object_class = name, .region = Box(box.x(), box.y(), box.width(), box.height())});
    }
    return addImage(image, aois);
  }

  TemporaryDirectory temp_directory;
  Random random{5};
  std::deque<Stimulus> stimuli;
};

TEST_F(ComModelTest, FixatesCentreOfBlankImage) {
  const auto model = makeComModel({}, {});
  for (const QImage& blank :
       {makeUniformImage({300, 200}, Qt::black), makeUniformImage({64, 64}, Qt::white),
        makeUniformImage({64, 48}, Qt::red), makeUniformImage({301, 201}, Qt::gray, QImage::Format_Grayscale8)}) {
    const ViewedImage image = addImage(blank);
    for (const Point point : model->predictPoints(image, 3))
      EXPECT_LT(distance(point, getImageSize(blank).getCentre()), 1e-6);
    EXPECT_THAT(model->recogniseObjects(image, 3).names, Each("unknown"));
    EXPECT_EQ(model->predictMap(image).size(), blank.size());
  }
}

TEST_F(ComModelTest, PointsStayInBoundsForAnySizeAndScale) {
  const auto model = makeComModel({.options = {"follow-fixation"}}, {});
  for (const Size size : {Size{1, 1}, Size{2, 3}, Size{9, 9}, Size{4000, 1}, Size{1, 4000}, Size{90, 60}}) {
    QImage noise = makeUniformImage(size, Qt::black);
    for (int i = 0; i < size.width * size.height; ++i)
      noise.setPixel(i % size.width, i / size.width, random.generateBits());
    ViewedImage image = addImage(noise);
    for (const double px_per_degree : {1, 1000}) {
      image.px_per_degree = px_per_degree;
      for (const Point point : model->predictPoints(image, 5)) EXPECT_TRUE(size.contains(point)) << size.width;
    }
  }
}

TEST_F(ComModelTest, SamplesAreSeededTimedAndVaryTheirTour) {
  const ViewedImage image = addSyntheticScene();
  const auto model = makeComModel({}, {});
  const std::vector<Scanpath> samples = model->sampleScanpaths(image, 60, 2);
  ASSERT_EQ(samples.size(), 2);
  EXPECT_NE(samples[0].fixations, samples[1].fixations);
  EXPECT_TRUE(std::ranges::equal(model->sampleScanpath(image, 9).fixations, samples[0].getFirstFixations(9)));
  EXPECT_NE(makeComModel({.seed = 2}, {})->sampleScanpath(image, 60).fixations, samples[0].fixations);
  EXPECT_EQ(model->recogniseSampledObjects(image, 60).size(), 60);
  const auto find_nearest_aoi = [&](const Fixation& fixation) {
    return std::ranges::min(image.stimulus->aois, {},
                            [&](const Aoi& aoi) { return distance(computeCentroid(aoi.region), fixation.position_px); })
        .name;
  };
  std::set<std::pair<std::string, std::string>> transitions;
  for (const auto [from, to] : samples[0].fixations | std::views::pairwise) {
    EXPECT_GT(to.onset_ms.value(), from.onset_ms.value() + from.duration_ms.value());
    if (find_nearest_aoi(from) != find_nearest_aoi(to))
      transitions.emplace(find_nearest_aoi(from), find_nearest_aoi(to));
  }
  EXPECT_GT(transitions.size(), 3);  // A repeated tour of three objects has three.
}

TEST_F(ComModelTest, VisitsUntrainedObjectsAndClassifiesThemAsUnknown) {
  const ViewedImage coloured = addSyntheticScene();
  const ViewedImage image = addImage(readImage(coloured.stimulus->path).convertToFormat(QImage::Format_Grayscale8));
  const auto model = makeComModel({}, {});
  for (const ViewedImage* tested_image : {&coloured, &image}) {
    std::set<std::optional<std::size_t>> visited;
    for (const Point point : model->predictPoints(*tested_image, 20))
      visited.insert(findAoiIndex(coloured.stimulus->aois, point, 15));
    EXPECT_THAT(visited, testing::IsSupersetOf({0U, 1U, 2U}));
    EXPECT_THAT(model->recogniseObjects(*tested_image, 20).names, Each("unknown"));
  }
}

TEST_F(ComModelTest, FitsCustomClasses) {
  const std::vector<ViewedImage> images{addSyntheticScene(), addSyntheticScene(), addSyntheticScene(),
                                        addSyntheticScene(), addSyntheticScene()};
  const ModelContext context{.images = images, .models_directory = temp_directory / "models"};
  const ComFitReport report = fitComModel(context, {});
  const Table& score = report.score;
  EXPECT_EQ(score.getCell(score.rows.at(0), "images_left_out"), Cell(1));
  EXPECT_EQ(score.getCell(score.rows.at(0), "error_share"), Cell(0.0));
  const Table& confusion = report.confusion;
  EXPECT_THAT(confusion.columns | std::views::transform(&Column::name) | std::ranges::to<std::vector>(),
              testing::ElementsAre("class", "blue bar", "blue block", "red block", "unknown"));
  for (std::size_t k = 0; k < 3; ++k) EXPECT_NE(confusion.rows.at(k).at(k + 1), Cell(0));

  const auto model = makeComModel(context, {});
  const ViewedImage unseen_image = addSyntheticScene();
  EXPECT_TRUE(model->wasFittedTo(*images[0].stimulus));
  EXPECT_FALSE(model->wasFittedTo(*unseen_image.stimulus));
  const std::vector<Point> points = model->predictPoints(unseen_image, 6);
  const std::vector<std::string> names = model->recogniseObjects(unseen_image, 6).names;
  const com::Trace trace = com::traceRun(unseen_image, context, 9);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto& aois = unseen_image.stimulus->aois;
    EXPECT_EQ(names[i], aois[findAoiIndex(aois, points[i], 0).value()].object_class);
    EXPECT_EQ(trace.steps[i].fixation_px, points[i]);
  }
}

TEST_F(ComModelTest, FailedOrCancelledFitPreservesWeights) {
  const Path file = temp_directory.writeFile("com.weights", "old");
  const std::vector<ViewedImage> unlabelled_images{addImage(makeUniformImage({9, 9}, Qt::red)), addSyntheticScene()};
  EXPECT_ERROR(fitComModel({.images = unlabelled_images, .models_directory = temp_directory.getPath()}, {}),
               "needs AOIs with a class");

  std::stop_source stop;
  const Progress progress([&](double fraction) { fraction > 0.5 && stop.request_stop(); }, stop.get_token());
  const std::vector<ViewedImage> images{addSyntheticScene(), addSyntheticScene()};
  EXPECT_THROW(fitComModel({.images = images, .models_directory = temp_directory.getPath()}, progress), Cancelled);
  EXPECT_EQ(readBytes(file), "old");
  EXPECT_ERROR(makeComModel({.models_directory = temp_directory.getPath()}, {}), file.string());
}

TEST_F(ComModelTest, ClassifiesNaturalScenesAsUnknown) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto model = makeComModel({}, {});
  std::size_t unknown_count = 0;
  std::size_t total_count = 0;
  for (const auto& file : std::filesystem::directory_iterator(getSharedDataPath("scenes/winograd/images"))) {
    const Stimulus stimulus{file.path()};
    unknown_count += std::ranges::count(model->recogniseObjects({&stimulus}, 20).names, "unknown");
    total_count += 20;
  }
  EXPECT_GT(unknown_count, 0.99 * total_count);
}

}  // namespace
}  // namespace gazewright::analysis
