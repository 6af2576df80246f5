#!/bin/sh
# Makes the files that the tests read from cv.fodt and sparse.html. Needs LibreOffice and Chromium.
cd "$(dirname "$0")" || exit
for format in doc docx odt rtf pdf; do
    soffice --headless --convert-to "$format" cv.fodt
done
chromium --headless --no-pdf-header-footer --print-to-pdf=sparse.pdf sparse.html
