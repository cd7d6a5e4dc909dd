# Writes real tables from R's packages into the folder given, with an index: name, accepted groups
# (1 for a continuum) and part. Whether a table has groups is model-labelled from its literature.
#
# The rules were chosen on the "tuned" part, and none on the "untouched" one. Whoever changes a rule
# for the sake of an untouched table must move it to the tuned part, and find new ones.

folder <- commandArgs(TRUE)[1]
dir.create(folder, showWarnings = FALSE, recursive = TRUE)
index <- NULL
most_rows <- 2000

from <- function(package, name, object = name) {
  place <- new.env()
  data(list = name, package = package, envir = place)
  place[[object]]
}

add <- function(part, name, groups, table) {
  table <- na.omit(data.matrix(as.data.frame(table)))
  table <- table[unique(round(seq(1, nrow(table), length.out = most_rows))), , drop = FALSE]
  table <- table[, apply(table, 2, sd) > 0, drop = FALSE]
  colnames(table) <- paste0("x", seq_len(ncol(table)))
  write.csv(table, file.path(folder, paste0(name, ".csv")), row.names = FALSE)
  index <<- rbind(index, data.frame(name, groups, part))
}
tuned <- function(...) add("tuned", ...)
untouched <- function(...) add("untouched", ...)

ais <- from("sn", "ais")
banknote <- from("mclust", "banknote")
body <- from("gclus", "body")
crabs <- from("MASS", "crabs")
glaucoma <- from("TH.data", "GlaucomaM")
penguins <- as.data.frame(from("modeldata", "penguins"))
pima <- from("mlbench", "PimaIndiansDiabetes2")
wdbc <- from("mclust", "wdbc")

# ---- With groups

tuned("acidity", 2, from("mclust", "acidity"))
tuned("banknote", 2, banknote[-1])
tuned("biopsy", 2, from("MASS", "biopsy")[2:10])
tuned("body", 2, body[1:24])
tuned("crabs", 4, crabs[4:8])
tuned("crickets", 2, from("modeldata", "crickets")[2:3])
tuned("faithful", 2, faithful)
tuned("fish", 7, from("rrcov", "fish")[1:6])
tuned("geyser", 2, from("MASS", "geyser"))
tuned("household", 2, from("HSAUR3", "household")[1:4])
tuned("iris", 3, iris[1:4])
tuned("oils", 7, from("modeldata", "oils")[1:7])
tuned("penguins", 3, penguins[3:6])
tuned("pluton", 4, from("cluster", "pluton"))
tuned("quakes", 2, quakes[1:3])
tuned("ruspini", 4, from("cluster", "ruspini"))
tuned("satellite", 6, from("mlbench", "Satellite")[1:36])
tuned("thyroid", 3, from("mclust", "thyroid")[-1])
tuned("tissues", 7, from("dslabs", "tissue_gene_expression")$x)
tuned("votes", 2, from("mlbench", "HouseVotes84")[-1])
tuned("wdbc", 2, wdbc[-(1:2)])
tuned("wine", 3, from("gclus", "wine")[-1])
tuned("zoo", 7, from("mlbench", "Zoo")[1:16])

untouched("athletes", 2, ais[3:13])
untouched("beaver", 2, beaver2["temp"])
untouched("diabetes", 3, from("mclust", "diabetes")[-1])
untouched("fruit", 3, from("rrcov", "fruit")[-1])
untouched("hemophilia", 2, from("rrcov", "hemophilia")[1:2])
untouched("octane", 2, from("rrcov", "octane")[-1])
untouched("olive", 3, from("dslabs", "olive")[3:10])
untouched("onions", 2, log(from("sm", "wonions")[1:2]))
untouched("pottery", 3, from("HSAUR3", "pottery")[1:9])
untouched("salmon", 2, from("rrcov", "salmon")[2:3])
untouched("soil", 3, from("rrcov", "soil")[3:7])
untouched("turtles", 2, from("ade4", "tortues")[1:3])
untouched("xclara", 3, from("cluster", "xclara"))

# ---- Continua

tuned("ability", 1, from("psychTools", "ability"))
tuned("athletes_men", 1, ais[ais$sex == "male", 3:13])
tuned("attitude", 1, attitude)
tuned("blot", 1, from("psychTools", "blot"))
tuned("body_women", 1, body[body$Gender == 0, 1:24])
tuned("conspiracies", 1, unclass(from("psychotools", "ConspiracistBeliefs2016")$resp))
tuned("decathlon", 1, from("ade4", "olympic")$tab)
tuned("epi_scales", 1, from("psychTools", "epi.bfi"))
tuned("galton", 1, from("psychTools", "galton"))
tuned("glaucoma_normal", 1, glaucoma[glaucoma$Class == "normal", 1:62])
tuned("holzinger", 1, from("lavaan", "HolzingerSwineford1939")[7:15])
tuned("lsat", 1, from("psych", "bock", "lsat7"))
tuned("moods", 1, from("psychTools", "msq")[c(1:4, 6:10, 12, 13, 16:25)])
tuned("rice", 1, from("rrcov", "rice"))
tuned("sat", 1, from("psych", "sat.act")[4:6])
tuned("skulls", 1, from("HSAUR3", "skulls")[-1])
tuned("trees", 1, trees)
tuned("virginica", 1, iris[101:150, 1:4])

untouched("affect", 1, from("psychTools", "affect")[3:8])
untouched("aggression", 1, unclass(from("psychotools", "VerbalAggression")$resp))
untouched("anxiety", 1, from("psychTools", "sai")[4:23])
untouched("banknote_genuine", 1, banknote[banknote$Status == "genuine", -1])
untouched("body_fat", 1, from("TH.data", "bodyfat"))
untouched("body_men", 1, body[body$Gender == 1, 1:24])
untouched("cowles", 1, from("carData", "Cowles")[1:2])
untouched("crabs_orange_female", 1, crabs[crabs$sp == "O" & crabs$sex == "F", 4:8])
untouched("epi_items", 1, from("psychTools", "epi"))
untouched("gentoo_male", 1, subset(penguins, species == "Gentoo" & sex == "male")[3:6])
untouched("gratitude", 1, from("psychotools", "YouthGratitude")[4:28])
untouched("judges", 1, USJudgeRatings)
untouched("marks", 1, from("ade4", "deug")$tab)
untouched("maths_exam", 1, unclass(from("psychotools", "MathExam14W")$solved))
untouched("pima_healthy", 1, pima[pima$diabetes == "neg", 2:7])
untouched("setosa", 1, iris[1:50, 1:4])
untouched("spi", 1, from("psychTools", "spi")[11:145])

write.table(index, file.path(folder, "index"), quote = FALSE, row.names = FALSE, col.names = FALSE)
