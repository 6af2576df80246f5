"""Builders of CV files for the tests."""

import io
import zipfile
from pathlib import Path

import docx
import pypdfium2
from reportlab.pdfgen.canvas import Canvas

FILES = Path(__file__).parent / "files"
CV = """Nadia Rahman
nadia.rahman@example.test | +44 20 7946 0123 | Leeds, UK

EXPERIENCE
Senior Data Engineer, Brightwave Ltd\tMar 2021 – Present
- Moved the nightly loads from Oracle to PostgreSQL.

Analyst, Juniper & Finch\t2017 – 2020
- Built weekly reports in Tableau.

EDUCATION
BSc Mathematics, University of Leeds\t2014 – 2017

SKILLS
Python, Docker
"""
JOBS = [("Senior Data Engineer", "Brightwave Ltd"), ("Analyst", "Juniper & Finch")]


def jobs(reading):
    return [(job.title, job.employer) for job in reading.profile.employment]


def pdf(*pages, **options):
    """Each page is a function that draws on the canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def write(canvas, text=CV, left=50, top=780, right=545, leading=15):
    """Capitals are set as headings, and what follows a tab is aligned to the right."""
    for number, line in enumerate(text.splitlines()):
        words, _, aside = line.partition("\t")
        canvas.setFont(*(("Helvetica-Bold", 12) if words.isupper() else ("Helvetica", 10)))
        canvas.drawString(left, top - leading * number, words)
        canvas.drawRightString(right, top - leading * number, aside)


def word(text=CV, change=lambda document: None):
    document = docx.Document()
    for line in text.splitlines():
        document.add_paragraph(line, "Heading 1" if line.isupper() else None)
    change(document)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def archive(members, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as zipped:
        for name, content in members.items():
            zipped.writestr(name, content)
    return file.getvalue()


def saved_as(extension):
    """One CV as LibreOffice saves it, with a header, a text box, a dark sidebar and four kinds of hidden text."""
    return (FILES / f"cv.{extension}").read_bytes()


def picture_of(content):
    """The first page of a PDF, as a scanner sees it."""
    return pypdfium2.PdfDocument(content)[0].render(200 / 72).to_pil()


def encoded(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()
