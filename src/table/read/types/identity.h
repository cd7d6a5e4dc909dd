/* Telling columns that identify or date the rows from those that measure them. */
#pragma once

#include "../draft.h"

/* True for a name that can only be an ID, such as id, patient_id or ResponseId. */
bool identity_by_name(const Draft *draft);

/* True if storing the draft as numbers would give every cell back as it is. */
bool identity_fits_numbers(const Draft *draft, size_t rows);

/* True for numbers that are dates, such as seconds since 1970, under a name that says so. */
bool identity_is_timestamp(const Draft *draft, size_t rows);

/* Makes the finished column an ID if its name allows that and its values are all distinct. */
MUST_CHECK Status identity_by_values(const Drafts *drafts, Draft *draft, Error *error);

/* True for the leading `row` of an export: whole numbers that rise, from 1 or above. */
bool identity_is_row_index(const Drafts *drafts);

/* The first text column that gives each row a short name of its own, or NULL. */
const Column *identity_find_label(const Table *table);
