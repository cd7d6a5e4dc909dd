# Plants careless rows in real surveys, and prints the table of README.md.
# Usage: Rscript careless.R ASTERISM [CSV...]    where each CSV holds the items of one more survey
arguments <- commandArgs(trailingOnly = TRUE)
surveys <- list(bfi = psych::bfi[, 1:25], epi = psychTools::epi, spi = psychTools::spi[, 11:145])
for (file in arguments[-1]) surveys[[basename(file)]] <- read.csv(file)
set.seed(7)

plant <- function(real, each) {
    answers <- min(real, na.rm = TRUE):max(real, na.rm = TRUE)
    items <- ncol(real)
    constant <- function() matrix(sample(answers, each, TRUE), each, items)
    tired <- real[sample(nrow(real), each), ]
    late <- seq(items %/% 2 + 1, items)
    tired[, late] <- constant()[, late]
    middling <- min(answers) + rbinom(each * items, length(answers) - 1, 0.5)
    rows <- rbind(matrix(sample(answers, each * items, TRUE), each), matrix(middling, each),
                  constant(), tired)
    replace(rows, runif(length(rows)) < 0.02, NA)
}

flag <- function(rows) {
    files <- tempfile(fileext = c(".csv", ".csv"))
    write.csv(setNames(data.frame(rows), paste0("q", seq_len(ncol(rows)))), files[1], row.names = FALSE)
    script <- sprintf('open "%s"; careless q*; export "%s" careless.flag', files[1], files[2])
    stopifnot(system2(arguments[1], c("-c", shQuote(script)), stdout = FALSE) == 0)
    read.csv(files[2])$careless.flag
}

cat("| Survey | Items | Real rows | Random | Random, middling | Straight | Straight from halfway |\n")
cat("|---|---|---|---|---|---|---|\n")
for (name in names(surveys)) {
    real <- unname(as.matrix(surveys[[name]]))
    real <- real[rowSums(!is.na(real)) > 0, ]
    each <- nrow(real) %/% 40
    flags <- rowMeans(replicate(5, flag(rbind(real, plant(real, each)))), na.rm = TRUE)
    shares <- 100 * tapply(flags, rep(1:5, c(nrow(real), rep(each, 4))), mean, na.rm = TRUE)
    cat("|", name, "|", ncol(real), "|", sprintf(c("%.1f%% |", rep("%.0f%% |", 4)), shares), "\n")
}
