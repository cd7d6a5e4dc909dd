#include "survey.h"

size_t survey_sample(const Survey *survey, size_t column, double *values) {
    const double *numbers = survey->features->columns.columns[column]->numbers;
    size_t count = 0;
    for (size_t index = 0; index < survey->sample_size; index++) {
        values[count] = numbers[survey->sample_rows[index]];
        count += isnan(values[count]) ? 0 : 1;
    }
    return count;
}

double survey_skew_within(const double *values, size_t count, size_t stride, Interval interval) {
    const double width = interval.high - interval.low;
    double sums[4] = {0};
    for (size_t index = 0; index < count; index++) {
        const double place = (values[index * stride] - interval.low) / width;
        if (place >= 0 && place <= 1) {
            sums[0] += 1;
            sums[1] += place;
            sums[2] += place * place;
            sums[3] += place * place * place;
        }
    }
    const double mean = sums[1] / sums[0];
    const double variance = sums[2] / sums[0] - mean * mean;
    const double third = sums[3] / sums[0] - mean * (3 * variance + mean * mean);
    return variance > 0 ? third / (variance * sqrt(variance)) : 0;
}
