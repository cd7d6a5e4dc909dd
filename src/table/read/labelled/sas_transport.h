/* What ReadStat does not notice in a SAS transport file, which does not state its rows. */
#pragma once

#include "../bytes/source.h"

/* Fails unless it is whole records, and one data set: a second would be read as rows. */
MUST_CHECK Status sas_transport_check(const Reader *reader, const Source *source);

/* Fails unless the bytes after the last whole row are padding. */
MUST_CHECK Status sas_transport_check_rest(const Reader *reader, const char *bytes, size_t size);
