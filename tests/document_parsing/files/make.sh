#!/bin/sh
# Saves cv.fodt in each format that the tests read. Needs LibreOffice.
cd "$(dirname "$0")" || exit
for format in doc docx odt rtf pdf; do
    soffice --headless --convert-to "$format" cv.fodt
done
