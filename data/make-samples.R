# Writes the samples to the folder given. make-samples.sh runs it among the unpacked packages.

folder <- commandArgs(trailingOnly = TRUE)[1]

keep <- function(table, name) {
  write.csv(table, file.path(folder, paste0(name, ".csv")), row.names = FALSE, quote = FALSE,
            na = "")
}

from_package <- function(path, name) {
  found <- new.env()
  lazyLoad(file.path(path, "data", "Rdata"), found)
  found[[name]]
}

# ---- Real data

penguins <- jsonlite::fromJSON("package/data/penguins.json")
names(penguins) <- c("species", "island", "bill_length_mm", "bill_depth_mm", "flipper_length_mm",
                     "body_mass_g", "sex")
penguins$sex <- unname(c(FEMALE = "female", MALE = "male")[penguins$sex])
keep(penguins[order(match(penguins$species, c("Adelie", "Gentoo", "Chinstrap"))), ], "penguins")

keep(from_package("usr/lib/R/site-library/psych", "bfi"), "bfi")
keep(from_package("usr/lib/R/library/datasets", "iris"), "iris")

arrests <- from_package("usr/lib/R/library/datasets", "USArrests")
keep(cbind(State = rownames(arrests), arrests), "usarrests")

wine <- read.csv("usr/lib/python3/dist-packages/sklearn/datasets/data/wine_data.csv",
                 header = FALSE, skip = 1)
names(wine) <- c("alcohol", "malic_acid", "ash", "alcalinity_of_ash", "magnesium", "total_phenols",
                 "flavanoids", "nonflavanoid_phenols", "proanthocyanins", "color_intensity", "hue",
                 "od280_od315_of_diluted_wines", "proline", "cultivar")
wine$cultivar <- paste0("class_", wine$cultivar)
keep(wine, "wine")

# ---- models: larger models do better at everything, and each family has its own strengths

set.seed(45, kind = "Mersenne-Twister", normal.kind = "Inversion", sample.kind = "Rejection")
benchmarks <- c("reading", "writing", "translation", "trivia", "algebra", "logic", "coding",
                "charts", "photos", "maps")
strengths <- rbind(
  Quillon = c(0.8, 0.9, 0.7, 0.5, -0.5, -0.2, -0.3, -0.5, -0.4, -0.6),
  Tallyho = c(-0.1, -0.4, -0.4, -0.1, 1.0, 0.8, 0.9, 0.0, -0.6, -0.2),
  Lumbrel = c(-0.3, -0.2, -0.1, 0.0, -0.4, -0.3, -0.4, 0.7, 1.0, 0.9)
)
ease <- c(0.9, 0.4, 0.6, 0.3, -0.4, -0.1, -0.3, 0.0, 0.5, -0.5)
family <- rep(rownames(strengths), c(17, 15, 13))
version <- ave(seq_along(family), family, FUN = seq_along)
ability <- 0.28 * as.vector(scale(version + rnorm(45, sd = 3)))
logits <- strengths[family, ] + outer(ability, ease, "+") + rnorm(450, sd = 0.2)
scores <- round(100 * plogis(logits), 1)
dimnames(scores) <- list(NULL, benchmarks)
keep(data.frame(name = paste(family, version, sep = "-"), family, scores), "models")

# ---- distress: a bifactor model of one normal population, cut into four answers

set.seed(42)
people <- 1800
scales <- rep(c("dep", "anx", "str"), each = 14)
general <- rnorm(people)
specific <- matrix(rnorm(3 * people), people, dimnames = list(NULL, unique(scales)))
specific_loading <- c(dep = 0.42, anx = 0.36, str = 0.33)

# The first cut sets the floor: anxiety symptoms are the rarest, and stress the commonest.
first_cut <- c(dep = -0.25, anx = 0.05, str = -0.6)

answers <- sapply(scales, function(scale) {
  on_general <- runif(1, 0.58, 0.78)
  on_specific <- specific_loading[[scale]] + runif(1, -0.08, 0.08)
  latent <- on_general * general + on_specific * specific[, scale] +
    sqrt(1 - on_general^2 - on_specific^2) * rnorm(people)
  findInterval(latent, first_cut[[scale]] + runif(1, -0.3, 0.3) + c(0, 0.85, 1.5))
})
colnames(answers) <- paste0(scales, 1:14)
keep(answers, "distress")

# ---- habits: three latent classes, which age predicts and which differ in well-being

set.seed(9)
people <- 1200
age <- sample(18:70, people, replace = TRUE)
odds <- cbind(1, exp(-0.4 + 0.03 * (age - 44)), exp(-0.9 - 0.04 * (age - 44)))
class <- apply(odds, 1, function(row) sample(3, 1, prob = row))

# The chance of a yes in each class: the active, the sedentary, and those who go out.
chances <- rbind(
  exercises = c(0.85, 0.15, 0.60), walks = c(0.80, 0.25, 0.55), vegetables = c(0.85, 0.35, 0.25),
  sleeps_well = c(0.80, 0.55, 0.15), snacks = c(0.20, 0.80, 0.65), screens = c(0.25, 0.85, 0.35),
  smokes = c(0.05, 0.20, 0.70), drinks = c(0.20, 0.20, 0.90), goes_out = c(0.40, 0.10, 0.90)
)
habits <- apply(chances, 1, function(chance) ifelse(runif(people) < chance[class], "yes", "no"))
habits[runif(length(habits)) < 0.03] <- NA
wellbeing <- round(c(62, 52, 55)[class] + rnorm(people, sd = 10))
keep(data.frame(age, habits, wellbeing), "habits")
