#include "table/samples.h"

#include "base/macros.h"
#include "base/text.h"

#include <stdio.h>

const BundledTable samples[] = {
    {
        .name = "penguins",
        .description = "344 Antarctic penguins of three species, with four body measurements",
        .credit = "Gorman, Williams and Fraser (2014), Palmer Station LTER",
        .citation = "Gorman et al., 2014",
        .references = {"Gorman, K. B., Williams, T. D., & Fraser, W. R. (2014). Ecological sexual "
                       "dimorphism and environmental variability within a community of Antarctic "
                       "penguins (genus *Pygoscelis*). *PLoS ONE, 9*(3), Article e90081."},
    },
    {
        .name = "bfi",
        .description = "2,800 people's answers to 25 Big Five personality items, from 1 to 6",
        .credit = "Revelle, Wilt and Rosenthal (2010), from the R package psych",
        .citation = "Revelle et al., 2010",
        .references =
            {"Revelle, W., Wilt, J., & Rosenthal, A. (2010). Individual differences in cognition: "
             "New methods for examining the personality-cognition link. In A. Gruszka, G. "
             "Matthews, & B. Szymura (Eds.), *Handbook of individual differences in cognition: "
             "Attention, memory, and executive control* (pp. 27-49). Springer."},
        .items = "A1:O5",
    },
    {
        .name = "iris",
        .description = "150 iris flowers of three species, with four measurements",
        .credit = "Anderson (1935) and Fisher (1936)",
        .citation = "Anderson, 1935; Fisher, 1936",
        .references = {"Anderson, E. (1935). The irises of the Gasp\u00e9 Peninsula. *Bulletin of "
                       "the American Iris Society, 59*, 2-5.",
                       "Fisher, R. A. (1936). The use of multiple measurements in taxonomic "
                       "problems. *Annals of Eugenics, 7*(2), 179-188."},
    },
    {
        .name = "wine",
        .description = "178 Italian wines from three cultivars, with 13 chemical measurements",
        .credit = "Forina and others, through the UCI Machine Learning Repository",
        .citation = "Aeberhard & Forina, 1992",
        .references = {"Aeberhard, S., & Forina, M. (1992). *Wine* [Data set]. UCI Machine "
                       "Learning Repository. https://doi.org/10.24432/C5PC7J"},
    },
    {
        .name = "usarrests",
        .description = "Arrests per 100,000 residents in the 50 US states in 1973",
        .credit = "McNeil (1977), from R",
        .citation = "McNeil, 1977",
        .references = {"McNeil, D. R. (1977). *Interactive data analysis*. Wiley."},
        .label_column = "State",
    },
    {
        .name = "models",
        .description = "Simulated: 45 fictional AI models in three families, on 10 benchmarks",
        .credit = "Simulated for asterism; no real model or benchmark is described",
        .simulated = true,
        .label_column = "name",
    },
    {
        .name = "distress",
        .description = "Simulated: 1,800 people's answers to 42 distress items, from 0 to 3",
        .credit = "Simulated for asterism, from one population without types",
        .simulated = true,
    },
    {
        .name = "habits",
        .description = "Simulated: 1,200 people's yes or no to 9 daily habits, with some gaps",
        .credit = "Simulated for asterism; no real person is described",
        .simulated = true,
    },
    {0},
};

Status samples_find(const char *name, const BundledTable **sample, Error *error) {
    const char *names[COUNT_OF(samples) - 1];
    Nearest nearest = {.word = name};

    for (size_t index = 0; index < COUNT_OF(names); index++) {
        if (text_equal_ignoring_case(samples[index].name, name)) {
            *sample = &samples[index];
            return STATUS_OK;
        }
        names[index] = samples[index].name;
        text_offer(&nearest, names[index]);
    }
    SCRATCH(scratch);
    return FAIL(error, "There is no sample '%.200s'. Did you mean %s? The samples are %s.", name,
                nearest.best, text_list(scratch, names, COUNT_OF(names), "and", COUNT_OF(names)));
}

const EmbeddedFile *samples_file(const BundledTable *sample) {
    char path[64];
    snprintf(path, sizeof path, "samples/%s.csv", sample->name);
    return embedded_find(path);
}
