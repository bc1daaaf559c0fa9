# Prints the seconds that lmerTest takes to fit and test the model of contrast_benchmark.cpp, and then F.
# Usage: Rscript mixed_model.R TRIALS.csv
suppressPackageStartupMessages(library(lmerTest))
data <- read.csv(commandArgs(trailingOnly = TRUE)[1])
data[1:3] <- lapply(data[1:3], factor)
test_model <- function() anova(lmer(value ~ task + (1 | subject) + (1 | image) + (1 | image:task), data))
f <- test_model()[["F value"]]  # Also loads the code.
cat(median(replicate(5, system.time(test_model())[["elapsed"]])), f, "\n")
