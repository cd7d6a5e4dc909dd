/* The distances that num/metric.h does not work out inline. */
#pragma once

#include "num/kernel.h"
#include "num/metric.h"

typedef struct MetricKernels {
    /* As metric_general_distance and metric_measure_panel. */
    double (*pair)(Metric metric, const double *first, const double *second, size_t columns);
    void (*panel)(Metric metric, const double *panel, const Matrix *prepared, size_t begin,
                  size_t end, double *distances);
} MetricKernels;

KERNEL_DECLARE(MetricKernels, metric_kernels);
