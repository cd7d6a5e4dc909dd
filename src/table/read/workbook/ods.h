/* The sheets in the part content.xml of an OpenDocument spreadsheet (ODF 1.3, part 3, chapter 9).
 */
#pragma once

#include "workbook.h"
#include "xml.h"

/* Adds them to the workbook. */
MUST_CHECK Status ods_list_sheets(const XmlInput *content, Workbook *book);

MUST_CHECK Status ods_convert(const Reader *reader, const XmlInput *content, size_t index,
                              Worksheet *sheet);
