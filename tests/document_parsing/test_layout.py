import random

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.platypus import Table

from services.document_parsing.reader import read_cv
from services.document_parsing.reader.document import HIDDEN_TEXT
from tests.document_parsing.cvs import CV, FILES, JOBS, jobs, pdf, word, write

SIDEBAR = "CONTACT\nnadia@example.test\n+44 20 7946 0123\n\nSKILLS\nKafka\nFigma\nTerraform"
MAIN = "Nadia Rahman\n" + CV[CV.index("EXPERIENCE") : CV.index("SKILLS")]


def sideways(canvas):
    canvas.setPageRotation(90)
    canvas.rotate(90)
    canvas.translate(0, -820)
    write(canvas)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(pdf(write), id="pdf"),
        pytest.param(pdf(write, encrypt=StandardEncryption("", "owner", canCopy=0)), id="owner password"),
        pytest.param(pdf(sideways), id="rotated page"),
        pytest.param(word(), id="docx"),
        pytest.param(CV.encode("utf-16"), id="utf-16"),
        pytest.param(CV.replace("\n", "\r\n").encode("utf-8-sig"), id="notepad"),
        pytest.param(CV.encode("cp1252"), id="windows-1252"),
    ],
)
def test_every_format_gives_the_same_reading(content):
    assert read_cv(content) == read_cv(CV.encode())


@pytest.mark.parametrize(("sidebar", "main"), [(30, 190), (440, 30)])
def test_a_sidebar_stays_out_of_the_work_history(sidebar, main):
    def draw(canvas):
        write(canvas, SIDEBAR, left=sidebar)
        write(canvas, MAIN, left=main, right=main + 370)

    reading = read_cv(pdf(draw))
    assert (reading.profile.name, jobs(reading)) == ("Nadia Rahman", JOBS)
    assert "Kafka\nFigma\nTerraform" in reading.text
    assert not any("Kafka" in reading.text[slice(*job.span)] for job in reading.profile.employment)


def test_a_column_carries_on_over_the_page():
    first, second = MAIN.split("\n\nAnalyst")

    def page_one(canvas):
        write(canvas, first, left=30, right=400)
        write(canvas, SIDEBAR, left=440)
        canvas.drawString(280, 30, "Page 1 of 2")

    reading = read_cv(pdf(page_one, lambda canvas: write(canvas, f"Analyst{second}", left=30, right=400)))
    assert jobs(reading) == JOBS
    assert "Page 1" not in reading.text


def test_headings_and_dates_in_the_margin_stay_with_their_rows():
    def draw(canvas):
        write(canvas, "WORK\nEXPERIENCE\n\n\nEDUCATION", left=30)
        write(canvas, "Mar 2021 –\nPresent\n2017 – 2020\n\n2014 – 2017", left=130)
        write(canvas, "\n".join([*JOBS[0], *JOBS[1], "University of Leeds"]), left=220)

    reading = read_cv(pdf(draw))
    assert jobs(reading) == JOBS
    assert reading.profile.employment[0].end is None


def test_wrapped_cells_of_a_ruled_table_do_not_interleave():
    def draw(canvas):
        write(canvas, "Nadia Rahman\nEXPERIENCE")
        rows = [["2021 – 2023", "Senior Data\nEngineer", "Brightwave\nLtd"], ["2017 – 2020", *JOBS[1]]]
        table = Table(rows, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")])
        table.wrapOn(canvas, 500, 200)
        table.drawOn(canvas, 50, 700)

    assert jobs(read_cv(pdf(draw))) == JOBS


def test_headings_may_differ_from_the_text_only_in_colour():
    def draw(canvas):
        for number, line in enumerate(CV.splitlines()):
            canvas.setFillColor("teal" if line.isupper() else "black")
            write(canvas, line.title() if line.isupper() else line, top=780 - 15 * number)

    assert jobs(read_cv(pdf(draw))) == JOBS


def test_a_letter_spaced_name_and_link_targets_are_read():
    def draw(canvas):
        canvas.setFont("Helvetica", 22)
        canvas.drawString(50, 800, "NADIA RAHMAN", charSpace=7)
        canvas.linkURL("mailto:nr@example.test", (0, 0, 9, 9))
        canvas.linkURL("https://github.com/nrahman", (9, 0, 19, 9))
        canvas.linkURL("javascript:alert(1)", (19, 0, 29, 9))

    profile = read_cv(pdf(draw, lambda canvas: write(canvas, CV.split("\n", 2)[2]))).profile
    assert (profile.name, profile.emails) == ("Nadia Rahman", ["nr@example.test"])
    assert profile.links == ["https://github.com/nrahman"]


def test_a_chinese_name_is_read_from_a_pdf():
    def draw(canvas):
        pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
        canvas.setFont("STSong-Light", 22)
        canvas.drawString(50, 800, "王伟")
        write(canvas, CV.partition("\n")[2])

    assert read_cv(pdf(draw)).profile.name == "王伟"


@pytest.mark.parametrize(
    "hide",
    [
        pytest.param(lambda canvas: canvas.setFillGray(1), id="white"),
        pytest.param(lambda canvas: (canvas.setFillGray(1), canvas.translate(0, 420)), id="white over text"),
        pytest.param(lambda canvas: canvas.rect(0, 280, 400, 50, fill=1), id="black on black"),
        pytest.param(lambda canvas: canvas.setFillAlpha(0), id="transparent"),
        pytest.param(lambda canvas: canvas.setFontSize(1), id="tiny"),
        pytest.param(lambda canvas: canvas.translate(900, 0), id="off the page"),
    ],
)
def test_hidden_text_in_a_pdf_is_left_out_and_flagged(hide):
    def draw(canvas):
        write(canvas)
        hide(canvas)
        canvas.drawString(50, 300, "Kubernetes and Terraform")

    reading = read_cv(pdf(draw))
    assert (reading.text, reading.issues) == (read_cv(CV.encode()).text, [HIDDEN_TEXT])


def test_white_text_on_a_dark_ground_is_read():
    def draw(canvas):
        canvas.rect(0, 0, 600, 850, fill=1)
        canvas.setFillGray(1)
        write(canvas)

    assert read_cv(pdf(draw)) == read_cv(CV.encode())


def test_recognised_text_over_a_scan_is_read_with_a_warning():
    def draw(canvas):
        canvas.drawInlineImage(Image.new("L", (9, 9), 250), 0, 0, 595, 842)
        canvas.setFillAlpha(0)
        write(canvas)

    reading = read_cv(pdf(draw))
    assert jobs(reading) == JOBS
    assert "recognised from a scan" in reading.issues[0]


@pytest.mark.parametrize(
    "hide",
    [
        lambda font: setattr(font, "hidden", True),
        lambda font: setattr(font, "size", Pt(1)),
        lambda font: setattr(font.color, "rgb", RGBColor(255, 255, 255)),
    ],
)
def test_hidden_text_in_a_docx_is_left_out_and_flagged(hide):
    reading = read_cv(word(change=lambda document: hide(document.add_paragraph().add_run("Kubernetes").font)))
    assert (reading.text, reading.issues) == (read_cv(CV.encode()).text, [HIDDEN_TEXT])


def test_white_text_in_a_shaded_cell_is_read():
    def change(document):
        cell = document.add_table(1, 1).cell(0, 0)
        cell._tc.get_or_add_tcPr().append(parse_xml(f'<w:shd {nsdecls("w")} w:fill="203040"/>'))
        cell.paragraphs[0].add_run("Kubernetes").font.color.rgb = RGBColor(255, 255, 255)

    assert "Kubernetes" in read_cv(word(change=change)).profile.skills


def test_a_docx_laid_out_as_one_table_is_read():
    def change(document):
        for cell, text in zip(document.add_table(1, 2).rows[0].cells, (SIDEBAR, MAIN), strict=True):
            cell.text = text

    reading = read_cv(word("", change))
    assert (reading.profile.name, reading.profile.emails) == ("Nadia Rahman", ["nadia@example.test"])
    assert jobs(reading) == JOBS


def test_details_in_a_header_a_text_box_and_a_footer_are_read_once():
    box = "<w:txbxContent><w:p><w:r><w:t>+44 20 7946 0123</w:t></w:r></w:p></w:txbxContent>"
    shape = f"""<w:r {nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">
        <mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>
        </w:r>"""

    def change(document):
        document.sections[0].header.paragraphs[0].text = "Nadia Rahman"
        document.sections[0].footer.paragraphs[0].text = "nr@example.test"
        document.paragraphs[0]._p.append(parse_xml(shape))

    reading = read_cv(word(CV.split("\n", 2)[2], change))
    assert (reading.profile.name, reading.profile.emails) == ("Nadia Rahman", ["nr@example.test"])
    assert reading.profile.phones == ["+44 20 7946 0123"]
    assert reading.text.count("7946") == 1


def test_a_floating_photo_does_not_excuse_white_text_but_a_shape_behind_it_does():
    def reading(behind):
        def change(document):
            paragraph = document.add_paragraph()
            paragraph.add_run("Kubernetes").font.color.rgb = RGBColor(255, 255, 255)
            anchor = f'<anchor xmlns="urn:drawing" behindDoc="{behind}"><extent cx="2500000"/></anchor>'
            paragraph.add_run()._r.append(parse_xml(anchor))

        return read_cv(word(change=change)).profile

    assert (reading(0).has_hidden_text, "Kubernetes" in reading(0).skills) == (True, False)
    assert (reading(1).has_hidden_text, "Kubernetes" in reading(1).skills) == (False, True)


def test_a_dot_drawn_before_a_line_is_a_bullet_and_a_row_of_them_is_not():
    def draw(canvas):
        write(canvas, "Led a team\nPython", left=100)
        for x, y in ((92, 783), (92, 768), (84, 768), (76, 768)):
            canvas.circle(x, y, 1.5, stroke=0, fill=1)

    assert read_cv(pdf(draw)).text == "• Led a team\nPython"


def test_cells_drawn_as_boxes_are_read_by_row_however_full():
    rows = [["Senior Data Engineer", "Brightwave Ltd", "2021 – 2024"], ["Analyst", "Juniper & Finch", "2017 – 2020"]]

    def draw(canvas):
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                canvas.rect(50 + 100 * across, 700 - 20 * down, 100, 20)
                write(canvas, cell, left=52 + 100 * across, top=706 - 20 * down)

    assert read_cv(pdf(draw)).text.splitlines() == ["\t".join(row) for row in rows]


def test_contact_details_at_the_top_right_come_before_the_first_section():
    def draw(canvas):
        write(canvas, "Nadia Rahman\nEngineer\n\n\n\n\n" + CV.split("\n", 3)[3].replace("\t", ", "))
        write(canvas, "9 Mill Road\nLeeds\n+44 20 7946 0123\nnadia@example.test", left=440, top=772)

    text = read_cv(pdf(draw)).text
    assert text.index("nadia@example.test") < text.index("EXPERIENCE")


def test_letters_drawn_in_any_order_are_read_by_their_places():
    lines = CV.replace("\t", ", ").splitlines()
    letters = [(row, column, char) for row, line in enumerate(lines) for column, char in enumerate(line) if char != " "]
    random.Random(1).shuffle(letters)

    def draw(canvas):
        canvas.setFont("Courier", 10)
        for row, column, char in letters:
            canvas.drawString(50 + 6 * column, 780 - 15 * row, char)

    assert read_cv(pdf(draw)).text.splitlines() == list(filter(None, lines))


def test_dates_at_the_right_of_the_main_column_do_not_join_the_sidebar():
    def draw(canvas):
        write(canvas, CV.split("\n", 3)[3].split("\n\nEDUCATION")[0].replace("Moved the nightly", "Moved"), right=380)
        sidebar = (
            "PROFILE\nCurious and calm about hard problems\nEDUCATION\nUniversity of Leeds\n2014 – 2017\nBSc Physics"
        )
        write(canvas, sidebar + "\nSKILLS\nPython, Docker and Tableau", left=400, leading=19)

    assert "Brightwave Ltd\tMar 2021 – Present\n" in read_cv(pdf(draw)).text


def test_a_sparse_page_from_a_browser_keeps_its_words_whole():
    reading = read_cv((FILES / "sparse.pdf").read_bytes())
    assert reading.text.startswith("Ebba Lindström\nebba@example.se")


def test_a_margin_of_dates_with_subheadings_is_no_column():
    def draw(canvas):
        write(canvas, "\nVocational\n2021 – 2024\n2017 – 2020\nMiscellaneous\n2015 – 2016\n\nEnglish\nFrench")
        entries = "Senior Data Engineer, Brightwave Ltd\nAnalyst, Juniper & Finch\n\nWaiter, Alder Hotels Ltd"
        write(canvas, f"EXPERIENCE\n\n{entries}\nLANGUAGES\nNative speaker\nFluent", left=150)

    assert "2017 – 2020\tAnalyst, Juniper & Finch" in read_cv(pdf(draw)).text
