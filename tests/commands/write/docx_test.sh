#!/bin/sh
# A Word report says what the HTML and Markdown ones say, in a package that Word can open.
exec python3 "$(dirname "$0")/docx_test.py"
