/* The one rule for which columns name people. Reports withhold their values, and their numbers
 * measure nothing. */
#pragma once

#include "table/column.h"

/* Whether a column's values tell who a row is, whatever its type: IDs, phone and account numbers,
 * e-mail addresses, personal names, and texts that few rows share. Linear in the rows. */
bool personal_column(const Column *column);

/* The part of that rule which goes by the heading and by what the values say. It passes over their
 * being rare, as the names of genes and products are. Under a heading such as "name" or "subject",
 * which long tables also give to their variables, the values must be spelt as names are. */
bool personal_by_content(const Column *column);

/* The part of that rule which reads a numeric column's numbers, and not its value labels: ratings
 * of "my teacher" are measurements, whatever their wording. */
bool personal_numbers(const Column *column);

/* personal_column for a list of the `values` different ones in `rows` rows, which any numbers can
 * make. */
bool personal_list(const Column *column, size_t values, size_t rows);

/* Whether a word or number that was typed could tell who somebody is, were it a value of such a
 * column. Small and round numbers, and codes such as 9998, could not. */
bool personal_could_tell(const char *typed);

/* Whether it could, and is one of the column's values. Linear in the rows. */
bool personal_is_value(const Column *column, const char *typed);

/* Whether a text is an e-mail address or a personal name, wherever it stands. */
bool personal_text(const char *text);
