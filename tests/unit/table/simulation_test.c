#include "table/simulation.h"

#include "support/check.h"

static Table simulated(Simulation simulation, size_t threads, Arena *arena) {
    Task task = task_start(threads, NULL);
    Table table;
    assert_ok(simulation_make(&simulation, arena, &table, &task), &task.error);
    return table;
}

static double mean_product(const Table *table, size_t first, size_t second) {
    double sum = 0;
    for (size_t row = 0; row < table->rows; row++) {
        sum += table->columns[first]->numbers[row] * table->columns[second]->numbers[row];
    }
    return sum / (double)table->rows;
}

TEST(factors_give_unit_variances_and_correlations_of_one_half) {
    SCRATCH(scratch);
    const Table table = simulated((Simulation){SIMULATION_FACTOR, 20000, 5, 2, 0, 1}, 2, scratch);
    assert_near(mean_product(&table, 4, 4), 1, 0.04);
    assert_near(mean_product(&table, 0, 2), 0.5, 0.03);
    assert_near(mean_product(&table, 3, 4), 0.5, 0.03);
    assert_near(mean_product(&table, 2, 3), 0, 0.03);
}

TEST(likert_answers_have_the_shares_of_their_cuts) {
    SCRATCH(scratch);
    const Table table = simulated((Simulation){SIMULATION_LIKERT, 20000, 2, 1, 0, 1}, 2, scratch);
    double shares[6] = {0};
    for (size_t row = 0; row < table.rows; row++) {
        shares[(size_t)table.columns[0]->numbers[row]] += 1.0 / 20000;
    }
    assert_near(shares[3], erf(0.5 * M_SQRT1_2), 0.012);
    assert_near(shares[1], erfc(1.5 * M_SQRT1_2) / 2, 0.006);
    assert_near(shares[5], erfc(1.5 * M_SQRT1_2) / 2, 0.006);
}

/* With so wide a separation the noise is negligible. */
static double least_gap(SimulationKind kind, size_t rows, size_t columns, size_t k) {
    SCRATCH(scratch);
    const Table table = simulated((Simulation){kind, rows, columns, k, 1e6, 3}, 1, scratch);
    const uint32_t *groups = table.columns[columns]->codes;
    double least = HUGE_VAL;
    for (size_t first = 0; first < rows; first++) {
        for (size_t second = 0; second < first; second++) {
            double squares = 0;
            for (size_t column = 0; column < columns; column++) {
                const double *values = table.columns[column]->numbers;
                squares += (values[first] - values[second]) * (values[first] - values[second]);
            }
            least = groups[first] != groups[second] ? fmin(least, squares) : least;
        }
    }
    return sqrt(least) / 1e6;
}

TEST(separation_is_the_gap_between_neighbouring_groups) {
    for (size_t k = 2; k <= 40; k += 1 + k / 4) {
        for (size_t columns = 1; columns <= 50; columns += 1 + columns / 2) {
            assert_near(least_gap(SIMULATION_BLOBS, k, columns, k), 1, 1e-4);
        }
    }
    assert_near(least_gap(SIMULATION_MOONS, 1000, 2, 2), 1, 0.02);
    assert_near(least_gap(SIMULATION_RINGS, 600, 3, 3), 1, 0.02);
}

TEST(rows_depend_on_the_seed_alone) {
    SCRATCH(scratch);
    const Table small = simulated((Simulation){SIMULATION_BLOBS, 3000, 50, 3, 6, 8}, 1, scratch);
    const Table large = simulated((Simulation){SIMULATION_BLOBS, 4000, 50, 3, 6, 8}, 3, scratch);
    const Table other = simulated((Simulation){SIMULATION_BLOBS, 10, 50, 3, 6, 9}, 1, scratch);
    assert_memory_equal(small.columns[49]->numbers, large.columns[49]->numbers,
                        3000 * sizeof(double));
    assert_true(small.columns[0]->numbers[0] != other.columns[0]->numbers[0]);
}
