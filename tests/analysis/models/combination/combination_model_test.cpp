#include <gmock/gmock.h>

#include "analysis/evaluation/conspicuity_scores.h"
#include "analysis/evaluation/fitting/model_fit.h"
#include "analysis/metrics/sp.h"
#include "analysis/models/combination/combination_model.h"
#include "analysis/models/combination/weights.h"
#include "analysis/tables/image_classes.h"
#include "core/base/csv_writer.h"
#include "core/base/random.h"
#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_loader.h"
#include "tests/support/colour_study.h"
#include "tests/support/files.h"

namespace gazewright::analysis {
namespace {

// Returns the cell in `column` of the first row that starts with `row_prefix`.
Cell findCell(const Table& table, const std::vector<Cell>& row_prefix, std::string_view column) {
  for (const auto& row : table.rows) {
    if (std::equal(row_prefix.begin(), row_prefix.end(), row.begin())) return table.getCell(row, column);
  }
  throw Error("no table row matches the prefix for column {}", column);
}

double findNumber(const Table& table, const std::vector<Cell>& row_prefix, std::string_view column = "sp") {
  return std::get<double>(findCell(table, row_prefix, column).value);
}

class CombinationTest : public testing::Test {
 protected:
  [[nodiscard]] ModelContext makeContext(std::vector<std::string> options = {}) const {
    return {images, 1, study.layout.getModelsDirectory(), std::move(options)};
  }
  CombinationFitReport runFit(std::vector<std::string> options = {}) const {
    return fitCombination(makeContext(std::move(options)), {});
  }
  [[nodiscard]] Path getWeightsPath() const { return getCombinationWeightsPath(study.layout.getModelsDirectory()); }
  [[nodiscard]] std::string readSavedClass(const std::string& image) const {
    return readStimulus(study.stimuli.at(image).path).image_class;
  }

  TemporaryDirectory temp_directory;
  Study study = loadStudy(writeColourStudy(temp_directory.getPath()));
  std::vector<ViewedImage> images = selectViewings(study, {}).images;  // b0 to b3, then r0 to r3.
};

TEST_F(CombinationTest, RecoversTargetMapOfEachClass) {
  const CombinationFitReport report = runFit();
  const Table& scores = report.scores;
  for (const auto& [name, map] : {std::pair("reds", "ipa:15"), {"blues", "ipa:16"}}) {
    for (const std::string_view method_title : kFitMethodTitles.names)
      EXPECT_EQ(findNumber(scores, {name, method_title}), 1) << method_title;
    EXPECT_EQ(findCell(scores, {name, "best map"}, "role"), Cell(map));
    EXPECT_EQ(findNumber(scores, {name, "between subjects"}), 1);
    EXPECT_LT(findNumber(scores, {name, "mean of maps"}), 0.3);
    EXPECT_LT(findNumber(scores, {name, "random"}), 0.3);
    EXPECT_GT(findNumber(report.weights, {name, map}, "weight"), 0.6);
    EXPECT_EQ(findNumber(report.scanpath_summary, {name}, "share_matching_or_beating"), 1);
  }
  EXPECT_LT(findNumber(scores, {kAllImages, "combination"}), 0.6);

  const auto model = makeCombinationModel(makeContext());
  for (const ViewedImage& image : images) {
    EXPECT_EQ(computeSp(image.scanpaths[0].fixations, model->predictScanpath(image, 7).fixations, 8), 1);
    EXPECT_TRUE(model->wasFittedTo(*image.stimulus));
  }
  EXPECT_FALSE(makeCombinationModel(makeContext({"shipped-weights"}))->wasFittedTo(*images[0].stimulus));
}

TEST_F(CombinationTest, CrossValidationExcludesTestImages) {
  // Weights fitted to either image are wrong for the other.
  images = {images.front(), images.back()};
  const Table scores = runFit().scores;
  for (const std::string_view method_title : kFitMethodTitles.names)
    EXPECT_LT(findNumber(scores, {kAllImages, method_title}), 0.2);
  EXPECT_LT(findNumber(scores, {kAllImages, "best map"}), 0.2);
}

TEST_F(CombinationTest, ReportsReasonsForSingleImageClassAndSingleFixation) {
  images.resize(5);
  images[0].scanpaths[0].fixations.resize(1);
  images[0].scanpaths[1].fixations.clear();
  const CombinationFitReport report = runFit();
  EXPECT_EQ(findCell(report.scores, {"reds", "combination"}, "sp"), Cell());
  EXPECT_EQ(findCell(report.scores, {"reds", "combination"}, "reason"),
            Cell("a single image cannot be cross-validated"));
  EXPECT_FALSE(loadCombinationWeights(study.layout.getModelsDirectory()).by_class.contains("reds"));
  EXPECT_EQ(findCell(report.scanpaths, {"b0.png", "blues", "s0"}, "ipa:16"), Cell());
  EXPECT_EQ(findCell(report.scanpaths, {"b0.png", "blues", "s0"}, "reason"),
            Cell("fewer than two fixations on the image"));
  for (const Table& table : {report.scores, report.weights, report.scanpath_summary, report.scanpaths})
    EXPECT_THAT(toCsv(table), testing::Not(testing::ContainsRegex("nan|inf")));
}

TEST_F(CombinationTest, FailedOrCancelledFitPreservesWeights) {
  images.resize(2);
  runFit({"fit-k-means"});
  EXPECT_EQ(loadCombinationWeights(study.layout.getModelsDirectory()).fit_method, "A** (k-means)");
  const std::string original_bytes = readBytes(getWeightsPath());
  const std::stop_source stop;
  const Progress cancelling_progress([&](double fraction) { fraction > 0.7 && stop.request_stop(); }, stop.get_token());
  EXPECT_THROW(fitCombination(makeContext(), cancelling_progress), Cancelled);
  EXPECT_ERROR(runFit({"fit-k-means", "fit-d-prime"}), "mutually exclusive");

  QImage flat = readImage(images[0].stimulus->path);
  flat.fill(Qt::gray);
  for (const ViewedImage& image : images) writeImage(image.stimulus->path, flat);
  EXPECT_ERROR(runFit(), "cannot be fitted: no map is higher");
  images.clear();
  EXPECT_ERROR(runFit(), "no scanpaths");
  EXPECT_EQ(readBytes(getWeightsPath()), original_bytes);
}

TEST_F(CombinationTest, FitIsDeterministic) {
  images.resize(4);
  EXPECT_EQ(toCsv(runFit({"fit-k-means"}).weights), toCsv(runFit({"fit-k-means"}).weights));
}

TEST_F(CombinationTest, CorruptWeightsErrorNamesFileAndCause) {
  writeCombinationWeightsFile(study.layout.getModelsDirectory(),
                              {.fit_method = "test", .all_images = makeSingleMapWeights(0)});
  const std::string valid_json = readBytes(getWeightsPath());
  const auto load_modified = [&](const std::string& from, const std::string& to) {
    writeAtomically(getWeightsPath(), std::string(valid_json).replace(valid_json.find(from), from.size(), to));
    return loadCombinationWeights(study.layout.getModelsDirectory());
  };
  EXPECT_ERROR(load_modified("\"format_version\": 1", "\"format_version\": 2"), "format_version is 2");
  EXPECT_ERROR(load_modified("1.0,", ""), "must have 16 weights");
  EXPECT_ERROR(load_modified("1.0", "-1.0"), "none may be negative");
  Random random(2);
  for (int iteration = 0; iteration < 20; ++iteration) {
    writeAtomically(getWeightsPath(), valid_json.substr(0, random.sampleIndex(valid_json.size() - 2)));
    EXPECT_ERROR(makeCombinationModel(makeContext()), "combination.json: the fitted weights cannot be used");
  }
}

TEST_F(CombinationTest, CentrePriorIsOptIn) {
  const auto compute_mean_eccentricity = [&](const std::vector<std::string>& options) {
    double sum = 0;
    for (const Point point : makeCombinationModel(makeContext(options))->predictPoints(images[0], 7)) {
      sum += distance(point, images[0].stimulus->size_px.getCentre());
    }
    return sum / 7;
  };
  EXPECT_LT(compute_mean_eccentricity({"centre-prior"}), compute_mean_eccentricity({}));
  EXPECT_EQ(makeCombinationModel(makeContext())->getSelectorName(), "winner-take-all");
  EXPECT_EQ(makeCombinationModel(makeContext({"clustering", "centre-prior"}))->getSelectorName(),
            "eccentricity clustering with centre prior");
}

TEST_F(CombinationTest, ClassChangeInvalidatesCachedRun) {
  (void)runFit();
  const auto cache = std::make_shared<Cache>();
  const auto get_first_point = [&](const std::shared_ptr<Cache>& shared_cache) {
    const Analysis analysis(std::make_shared<Study>(loadStudy(study.layout.root)),
                            {.models = {BuiltinModel::Combination}}, {}, shared_cache);
    return analysis.getModelRunner().predictSpPoints(*analysis.getModels().front(), 0).fixations.at(0).position_px;
  };
  const Point blue_class_point = get_first_point(cache);
  (void)assignClasses(study, {{images[0].stimulus->getName(), "reds"}});
  EXPECT_NE(get_first_point(cache), blue_class_point);
  EXPECT_EQ(get_first_point(cache), get_first_point(std::make_shared<Cache>()));
}

TEST_F(CombinationTest, ComputesDPrimeSpScatter) {
  const DPrimeScatter scatter =
      computeDPrimeScatter(Analysis(std::make_shared<Study>(study), {}), Selector::WinnerTakeAll, {});
  ASSERT_EQ(scatter.points.size(), 8 * 3 * 16);
  // Pearson's r from raw sums.
  Point sum;
  Point squares;
  double products = 0;
  for (const Point point : scatter.points) {
    sum += point;
    squares += {square(point.x), square(point.y)};
    products += point.x * point.y;
  }
  const double n = 8 * 3 * 16;
  EXPECT_NEAR(
      scatter.correlation.value(),
      (n * products - sum.x * sum.y) / std::sqrt((n * squares.x - square(sum.x)) * (n * squares.y - square(sum.y))),
      1e-9);
  EXPECT_GT(scatter.correlation.value(), 0.5);
  EXPECT_DOUBLE_EQ(scatter.by_map.at(14).sp.getMean().value(), 0.5);
}

TEST_F(CombinationTest, ReadsClassTableFromSpreadsheetCsv) {
  const Path table = temp_directory.writeFile("classes.csv",
                                              "\xEF\xBB\xBF"
                                              "Class;Image\r\n Blues ;R0\r\n;r1.png\r\n\"a; b\";b0.PNG\r\n");
  EXPECT_EQ(assignClasses(study, readClassTable(study, table)).size(), 8);
  EXPECT_EQ(readSavedClass("r0.png"), "blues");
  EXPECT_EQ(readSavedClass("r1.png"), "");
  EXPECT_EQ(readSavedClass("r2.png"), "reds");
  EXPECT_EQ(readSavedClass("b0.png"), "a; b");
  EXPECT_ERROR(readClassTable(study, temp_directory.writeFile("bad.csv", "image,class\nr0,a\nzz,b\n")),
               "line 3: the study has no image zz");
  EXPECT_ERROR(readClassTable(study, temp_directory.writeFile("bad.csv", "image,class\nr0,a\nr0.png,b\n")),
               "already listed");
  EXPECT_ERROR(assignClasses(study, {{"b1.png", "new"}, {"r2.png", std::string(kAllImages)}}), "is reserved");
  EXPECT_EQ(readSavedClass("b1.png"), "blues");
}

TEST(BuiltinCombination, ReportsTrainingImages) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto model = makeCombinationModel({});
  const std::string validation_list = readText(getSharedDataPath("scenes/osie/validation.txt"));
  for (const Path& image : std::filesystem::directory_iterator(getSharedDataPath("scenes/osie/images"))) {
    EXPECT_EQ(model->wasFittedTo({.hash = computeFileHash(image)}),
              validation_list.find(image.filename()) == std::string::npos);
  }
}

}  // namespace
}  // namespace gazewright::analysis
