# Four other answers to "is there more than one group?", on the untouched tables of tables.R.
# Each reads z-scores, and at most 500 rows and 30 principal components of them.

suppressPackageStartupMessages(library(mclust))
folder <- commandArgs(TRUE)[1]
index <- read.table(file.path(folder, "index"), col.names = c("name", "groups", "part"))
index <- index[index$part == "untouched", ]
level <- 0.05

prepare <- function(name) {
  table <- scale(read.csv(file.path(folder, paste0(name, ".csv"))))
  table <- table[sample(nrow(table), min(nrow(table), 500)), , drop = FALSE]
  if (ncol(table) > 30) prcomp(table, rank. = 30)$x else table
}

# The axis comes from 2-means on one half of the rows, and the dip from the other half.
dip <- function(table) {
  half <- seq_len(nrow(table)) %% 2 == 0
  training <- table[half, , drop = FALSE]
  fit <- kmeans(training, 2, nstart = 10)
  within <- cov(training - fit$centers[fit$cluster, , drop = FALSE])
  axis <- solve(within + diag(0.1 * mean(diag(within)), ncol(table)), fit$centers[2, ] - fit$centers[1, ])
  diptest::dip.test(table[!half, , drop = FALSE] %*% axis)$p.value <= level
}

# SigClust needs two columns.
sigclust <- function(table) {
  ncol(table) > 1 && sigclust::sigclust(table, nsim = 200, icovest = 2)@pval <= level
}

gap <- function(table) {
  curve <- cluster::clusGap(table, kmeans, K.max = 6, B = 30, d.power = 2, nstart = 5, iter.max = 50,
                            verbose = FALSE)$Tab
  cluster::maxSE(curve[, "gap"], curve[, "SE.sim"], "Tibs2001SEmax") > 1
}

bic <- function(table) Mclust(table, G = 1:6, verbose = FALSE)$G > 1

rivals <- list("Dip test on a held-out axis" = dip, "SigClust" = sigclust, "Gap statistic" = gap,
               "mclust's BIC" = bic)
set.seed(1)
tables <- lapply(index$name, prepare)
grouped <- index$groups > 1
cat("\n| More than one group? | Found | Invented |\n|---|--:|--:|\n")
for (name in names(rivals)) {
  says <- suppressWarnings(sapply(tables, rivals[[name]]))
  cat(sprintf("| %s | %d of %d | %d of %d |\n", name, sum(says[grouped]), sum(grouped),
              sum(says[!grouped]), sum(!grouped)))
}
