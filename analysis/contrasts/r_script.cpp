#include "analysis/contrasts/r_script.h"

#include <algorithm>
#include <bit>
#include <format>
#include <string_view>
#include <vector>

#include "analysis/contrasts/contrast_tables.h"
#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

std::string formatFactorCodes(const FactorialDesign& design, FactorSet factors, std::string_view separator) {
  std::vector<std::string> codes;
  for (std::size_t index = 0; index < design.getFactors().size(); ++index) {
    if (hasFactor(factors, index)) codes.push_back(formatFactorCode(index));
  }
  return joinText(codes, separator);
}

std::string formatRFit(const FactorialDesign& design, const MixedModel& model) {
  std::string formula = "value ~ " + formatFactorCodes(design, design.getAllFactors(), " * ");
  for (const VarianceComponent& component : model.components) {
    formula += std::format(" + (1 | {}{}{})", kSamplingUnitNames[component.unit], component.factors == 0 ? "" : ":",
                           formatFactorCodes(design, component.factors, ":"));
  }
  if (model.family == ModelFamily::Linear)
    return std::format("{}({}, data)", model.components.empty() ? "lm" : "lmer", formula);
  if (model.components.empty()) return std::format("glm({}, binomial, data)", formula);
  // At its default tolerance, glmer's standard errors have only two or three correct digits.
  return std::format(
      "glmer({}, data, binomial,\n               glmerControl(optimizer = \"bobyqa\", tolPwrss = 1e-12))", formula);
}

}  // namespace

std::string formatRPreamble(std::string_view index_file_name) {
  return std::format(
      R"(# Reproduces the mixed models of this report. Run it with Rscript, or source it from its own directory.
# It needs the packages lmerTest and emmeans. factor1, factor2 and factor3 are a contrast's variables, in order.
suppressPackageStartupMessages({{
  library(lmerTest)
  library(emmeans)
}})
script_argument <- grep("^--file=", commandArgs(), value = TRUE)
if (length(script_argument) == 1) setwd(dirname(gsub("~+~", " ", substring(script_argument, 8), fixed = TRUE)))
emm_options(lmer.df = "satterthwaite", lmerTest.limit = Inf, msg.interaction = FALSE)

read_text_table <- function(file) {{
  read.csv(file, colClasses = "character", na.strings = character(), encoding = "UTF-8")
}}

read_trials <- function(file) {{
  data <- read_text_table(file)
  data$value <- as.numeric(data$value)
  for (name in grep("^factor[0-9]$", names(data), value = TRUE)) {{
    level_indices <- as.integer(data[[paste0(name, "_index")]])
    data[[name]] <- factor(data[[name]], levels = unique(data[[name]][order(level_indices)]))
  }}
  data
}}

# Type III Wald tests of the cell means. Returns the F tests with the given denominator degrees of freedom.
test_with_df <- function(means, denominator_df) {{
  tests <- as.data.frame(joint_tests(means))
  tests$df2 <- denominator_df[as.character(tests[[1]])]
  tests$p.value <- pf(tests$F.ratio, tests$df1, tests$df2, lower.tail = FALSE)
  tests
}}

titles <- read_text_table("{}")$title
)",
      index_file_name);
}

std::string formatRModel(std::size_t number, const FactorialDesign& design, const MixedModel& model,
                         std::string_view data_file_name) {
  const bool is_logistic = model.family == ModelFamily::Logistic;
  // emmeans cannot derive the logistic model's degrees of freedom, which follow from the design.
  const auto format_means = [&](FactorSet factors, double df) {
    return std::format("emmeans(model, ~ {}{})", formatFactorCodes(design, factors, " * "),
                       is_logistic ? std::format(", df = {}", df) : "");
  };
  std::string script = std::format(
      "\ncat(\"\\n==== Contrast {0}:\", titles[{0}], \"\\n\")\ndata <- read_trials(\"{1}\")\nmodel <- {2}\n"
      "print(model)\nmeans <- {3}\n",
      number, data_file_name, formatRFit(design, model), format_means(design.getAllFactors(), model.cell_means[0].df));
  if (is_logistic || model.components.empty()) {
    std::vector<std::string> dfs;
    dfs.reserve(model.effects.size());
    for (const EffectTest& test : model.effects)
      dfs.push_back(std::format("\"{}\" = {:.0f}", formatFactorCodes(design, test.effect, ":"), test.denominator_df));
    script += std::format("print(test_with_df(means, c({})))\n", joinText(dfs, ", "));
  } else {
    script += "print(anova(model, type = 3, ddf = \"Satterthwaite\"))\n";
  }
  script += "print(summary(means, type = \"response\"))\n";
  for (const EffectTest& test : model.effects) {
    const auto comparison = std::ranges::find(model.comparisons, test.effect, &PairwiseComparison::effect);
    script +=
        std::format("print(summary(contrast({}, \"pairwise\"{}),\n              infer = TRUE, adjust = \"holm\"))\n",
                    format_means(test.effect, comparison->difference.df),
                    std::has_single_bit(test.effect) ? "" : ", simple = \"each\", combine = TRUE");
  }
  return script;
}

}  // namespace gazewright::analysis
