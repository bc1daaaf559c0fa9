# Writes the trials of the mixed-model tests, and what lmerTest, lme4 and emmeans give for them.
# Usage, in this directory: Rscript mixed_models.R
suppressPackageStartupMessages({
  library(lmerTest)
  library(emmeans)
})
emm_options(lmer.df = "satterthwaite", msg.interaction = FALSE)
set.seed(20)

# `assign_a` and `assign_b` map the subject and image indices to a level index.
simulate_trials <- function(subject_count, image_count, assign_a, assign_b = function(s, i) 0, retained = 1,
                            image_sd = 0.7, is_binary = FALSE) {
  data <- expand.grid(subject = 0:(subject_count - 1), image = 0:(image_count - 1))
  data$a <- assign_a(data$subject, data$image)
  data$b <- assign_b(data$subject, data$image)
  data <- data[runif(nrow(data)) < retained, ]
  sample_effects <- function(sd, ...) {
    groups <- interaction(..., drop = TRUE)
    rnorm(nlevels(groups), sd = sd)[groups]
  }
  data$value <- with(data, 0.4 * a - 0.3 * b + 0.5 * a * b + sample_effects(0.9, subject) +
    sample_effects(image_sd, image) + sample_effects(0.5, subject, a) + sample_effects(0.5, subject, b) +
    sample_effects(0.5, subject, a, b) + sample_effects(0.7 * image_sd, image, a))
  noise <- rnorm(nrow(data))
  data$value <- if (is_binary) rbinom(nrow(data), 1, plogis(data$value)) else round(500 + 80 * (data$value + noise))
  data
}

crossed <- "(1|subject) + (1|image)"
designs <- list(
  within = list(simulate_trials(9, 12, function(s, i) (s + i) %% 3),
                paste("a +", crossed, "+ (1|subject:a) + (1|image:a)")),
  between = list(simulate_trials(12, 8, function(s, i) s %% 3), paste("a +", crossed, "+ (1|image:a)")),
  images = list(simulate_trials(8, 12, function(s, i) i %% 2), paste("a +", crossed, "+ (1|subject:a)")),
  mixed = list(simulate_trials(12, 12, function(s, i) s %% 2, function(s, i) i %% 3),
               paste("a * b +", crossed, "+ (1|image:a) + (1|subject:b)")),
  unbalanced = list(simulate_trials(14, 15, function(s, i) (s > 2) + (s > 6), function(s, i) (i > 3) + (i > 8), 0.7),
                    paste("a * b +", crossed, "+ (1|image:a) + (1|subject:b)")),
  factorial = list(simulate_trials(12, 12, function(s, i) (s + i) %% 2, function(s, i) ((s + i) %/% 2) %% 2, 0.9),
                   paste("a * b +", crossed, "+ (1|subject:a) + (1|image:a) + (1|subject:b) + (1|image:b) +",
                         "(1|subject:a:b) + (1|image:a:b)")),
  singular = list(simulate_trials(10, 6, function(s, i) s %% 2, image_sd = 0), paste("a +", crossed, "+ (1|image:a)")),
  logistic_between = list(simulate_trials(16, 14, function(s, i) s %% 2, is_binary = TRUE),
                          paste("a +", crossed, "+ (1|image:a)")),
  logistic_mixed = list(simulate_trials(16, 24, function(s, i) s %% 2, function(s, i) i %% 3, 0.8, is_binary = TRUE),
                        paste("a * b +", crossed, "+ (1|image:a) + (1|subject:b)")))

trials <- NULL
expected <- NULL
for (name in names(designs)) {
  data <- designs[[name]][[1]]
  trials <- rbind(trials, cbind(design = name, data))
  data[1:4] <- lapply(data[1:4], factor)
  formula <- as.formula(paste("value ~", designs[[name]][[2]]))
  is_linear <- !startsWith(name, "logistic")
  model <- suppressMessages(if (is_linear) {
    lmer(formula, data, control = lmerControl(optimizer = "bobyqa"))
  } else {
    glmer(formula, data, binomial, glmerControl(optimizer = "bobyqa", tolPwrss = 1e-12))
  })
  add_values <- function(quantity, values) {
    expected <<- rbind(expected, data.frame(design = name, quantity, values = paste(signif(values, 7), collapse = " ")))
  }
  has_b <- nlevels(data$b) > 1
  # b varies fastest, as in FactorialDesign.
  means <- emmeans(model, if (has_b) ~ b * a else ~ a)
  add_values("deviance", if (is_linear) REMLcrit(model) else -2 * logLik(model))
  add_values("sorted_sds", sort(as.data.frame(VarCorr(model))$sdcor))
  add_values("means", summary(means)$emmean)
  add_values("mean_ses", summary(means)$SE)
  pairs_of_a <- summary(pairs(emmeans(model, ~ a)), infer = TRUE, adjust = "holm")
  add_values("differences", pairs_of_a$estimate)
  add_values("difference_ses", pairs_of_a$SE)
  if (is_linear) {
    tests <- anova(model, type = 3)
    add_values("f", tests[["F value"]])
    add_values("denominator_dfs", tests$DenDF)
    add_values("p", tests[["Pr(>F)"]])
    add_values("mean_ci_lows", summary(means)$lower.CL)
    add_values("difference_ci_lows", pairs_of_a$lower.CL)
    add_values("difference_ps", pairs_of_a$p.value)
  } else {
    add_values("f", joint_tests(model)$F.ratio)
  }
}
write.csv(trials, "mixed_model_trials.csv", row.names = FALSE, quote = FALSE)
write.csv(expected, "mixed_model_expected.csv", row.names = FALSE, quote = FALSE)
