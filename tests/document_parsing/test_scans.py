"""With the Tesseract that the product installs, in the sandbox that it runs in."""

import io
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageChops
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics, ttfonts

from services.document_parsing.reader import read_cv
from services.document_parsing.reader.document import ILLEGIBLE, RECOGNISED
from services.document_parsing.sandbox import Sandbox
from services.document_parsing.tesseract import provide_tesseract
from services.kernel.settings import Settings
from tests.document_parsing.cvs import CV, JOBS, encoded, jobs, pdf, picture_of, saved_as, word, write

PAGE = picture_of(pdf(write))
FIRST_HALF, SECOND_HALF = CV.split("\n\nEDUCATION")


@pytest.fixture(scope="module")
def tesseract():
    return provide_tesseract(Settings().cache)


@pytest.fixture(scope="module")
def read(tesseract):
    with Sandbox(seconds=240, tesseract=tesseract) as sandbox:
        yield sandbox.read


def scanned(picture):
    return lambda canvas: canvas.drawImage(ImageReader(picture), 0, 0, 595, 842)


def photograph():
    """Askew, half in shadow, and stored on its side with a note of that."""
    shadow = Image.linear_gradient("L").resize(PAGE.size).point(lambda grey: 110 + grey // 2).convert("RGB")
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    picture = ImageChops.multiply(PAGE.rotate(3, Image.Resampling.BICUBIC, fillcolor="white"), shadow)
    return encoded(picture.rotate(90, expand=True), "JPEG", exif=exif)


def two_page_tiff():
    first, second = (
        picture_of(pdf(lambda canvas, text=text: write(canvas, text))).convert("1", dither=None)
        for text in (FIRST_HALF, f"EDUCATION{SECOND_HALF}")
    )
    return encoded(first, "TIFF", save_all=True, append_images=[second], compression="group4")


def transparent():
    picture = Image.new("RGBA", PAGE.size, "black")
    picture.putalpha(ImageChops.invert(PAGE.convert("L")))
    return encoded(picture, "PNG")


def wrongly_mapped():
    """It looks right, but its ToUnicode map names other letters."""
    pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf"))

    def draw(canvas):
        canvas.setFont("Vera", 11)
        for number, line in enumerate(CV.replace("\t", ", ").splitlines()):
            canvas.drawString(50, 780 - 17 * number, line)

    content = pdf(draw, pageCompression=0)
    for code in (*range(65, 91), *range(97, 123)):
        content = content.replace(b"<%02X> <%04X>" % (code, code), b"<%02X> <%04X>" % (code, code + 0x60))
    return content


SCANS = {
    "image-only pdf": lambda: pdf(scanned(PAGE)),
    "wrong character map": wrongly_mapped,
    "photograph": photograph,
    "tiff": two_page_tiff,
    "transparent png": transparent,
    "webp on its side": lambda: encoded(PAGE.rotate(90, expand=True), "WEBP"),
    "upside down": lambda: encoded(PAGE.rotate(180), "PNG"),
    "pasted into word": lambda: word("", lambda document: document.add_picture(io.BytesIO(encoded(PAGE, "PNG")))),
}


@pytest.mark.parametrize("kind", SCANS)
def test_a_picture_of_a_cv_is_recognised(read, kind):
    content = SCANS[kind]()
    assert (read_cv(content).needs_ocr, read_cv(content).text) == (True, "")
    reading = read(content)
    assert (reading.profile.name, reading.profile.phones, jobs(reading)) == ("Nadia Rahman", ["+44 20 7946 0123"], JOBS)
    assert {"Python", "Docker"} <= set(reading.profile.skills)
    assert (RECOGNISED in reading.issues, reading.needs_ocr) == (True, False)


def test_a_dark_sidebar_in_a_scan_stays_out_of_the_work_history(read):
    reading = read(encoded(picture_of(saved_as("pdf")), "PNG"))
    assert (jobs(reading), "Python\nDocker\nTableau" in reading.text) == (JOBS, True)


@pytest.mark.parametrize(
    "text",
    [
        "Geschäftsführer der Universität zu Köln\nExpérience de chef de projet à Orléans",
        "Diseñador gráfico con experiencia en logística\nMáster en Educación y Tecnología",
    ],
)
def test_german_french_and_spanish_keep_their_accents(read, text):
    assert read(encoded(picture_of(pdf(lambda canvas: write(canvas, text))), "PNG")).text == text


def test_a_scanned_page_is_read_beside_a_page_of_text(read):
    rest = picture_of(pdf(lambda canvas: write(canvas, f"EDUCATION{SECOND_HALF}")))
    content = pdf(lambda canvas: write(canvas, FIRST_HALF), scanned(rest))
    without, reading = read_cv(content), read(content)
    assert (jobs(without), without.needs_ocr, without.profile.education) == (JOBS, True, [])
    assert reading.text.startswith(without.text)
    assert [study.school for study in reading.profile.education] == ["University of Leeds"]


def test_a_scanners_invisible_layer_is_no_attack_and_adds_no_words(read):
    def draw(canvas):
        scanned(PAGE)(canvas)
        canvas.drawString(400, 20, "Scanned with an app")
        canvas.setFillAlpha(0)
        write(canvas, CV + "Kubernetes")

    reading = read(pdf(draw))
    assert (jobs(reading), reading.profile.has_hidden_text, "Kubernetes" in reading.text) == (JOBS, False, False)


def test_pictures_that_hold_no_cv_are_explained(read):
    dot = Image.new("1", (8, 8))
    assert read(encoded(Image.new("L", (900, 200), 230), "PNG")).failure == ILLEGIBLE
    assert "80 million pixels" in read(encoded(Image.new("1", (10_000, 9_000)), "PNG")).failure
    assert "15 pages" in read(encoded(dot, "TIFF", save_all=True, append_images=[dot] * 15)).failure
    assert "damaged" in read(encoded(PAGE, "PNG")[:5000]).failure


@pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")
def test_ending_a_child_ends_its_tesseract(tesseract, tmp_path):
    def is_running(pid):
        stat = Path(f"/proc/{pid}/stat")
        return stat.exists() and stat.read_text().split()[2] != "Z"

    stuck = tmp_path / "bin" / "tesseract"
    stuck.parent.mkdir()
    stuck.write_text("#!/bin/sh\necho $$ > $TMPDIR/pid\nwhile :; do :; done\n")
    stuck.chmod(0o755)
    its_files = tesseract._replace(program=stuck, language_folder=Path("/bin/sh"))
    with Sandbox(seconds=240, tesseract=its_files) as sandbox, ThreadPoolExecutor() as threads:
        sandbox.guards()
        [child] = sandbox._idle.queue
        reading = threads.submit(sandbox.read, encoded(Image.new("L", (900, 9)), "PNG"))
        pid = Path(child._scratch.name, "pid")
        while not (reading.done() or (pid.exists() and pid.read_text())):
            time.sleep(0.05)
        started = int(pid.read_text())
        child._kill()
        assert reading.result().failure
    time.sleep(0.2)
    assert not is_running(started)
