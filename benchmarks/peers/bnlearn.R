# Prints the seconds that bnlearn takes to fit TAN and predict. Arguments: CSV file, training rows.
library(bnlearn)
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1], stringsAsFactors = TRUE)
rows <- seq_len(as.integer(arguments[2]))
train <- table[rows, ]
test <- table[-rows, ]
job <- function() predict(bn.fit(tree.bayes(train, "label"), train, method = "bayes"), test)
cat(min(replicate(2, system.time(job())[["elapsed"]])), "\n")
