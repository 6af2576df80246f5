import pytest

from services.document_parsing.reader import read_cv
from services.document_parsing.reader.document import HIDDEN_TEXT
from tests.document_parsing.cvs import JOBS, jobs, saved_as

PAGE = """<!DOCTYPE html><html><head><meta charset="utf-8"><title>Haskell</title>
<link rel="stylesheet" href="missing.css">
<style>
  :root { --navy: #1f3044 }
  .page, .job { display: flex }
  aside { background: var(--navy); color: white }
  .navy { color: #1f3044 } .white { color: #fff } .tiny { font-size: 1px } .gone { display: none }
</style></head><body>
<h1>Z o é&nbsp; B r ü c k n e r</h1>
<p>zoe.brueckner@example.test | +44 20 7946 0456 | <a href="https://github.com/zbrueckner">My portfolio</a>
<div class="page">
  <aside><h2>SKILLS</h2><ul><li>Python<li>Docker<li>Tableau<li class="navy">Fortran</ul></aside>
  <main>
    <h2>EXPERIENCE</h2>
    <div class="job"><b>Senior Data Engineer, Brightwave Ltd</b><span>Mar 2021 &ndash; Present</span></div>
    <ul><li>Moved the nightly loads to a more eﬃcient
        warehouse.</ul>
    <table><tr><td><b>Analyst, Juniper &amp; Finch</b><td>2017 – 2020</table>
    <h2>EDUCATION</h2><p>BSc Mathematics, University of Leeds<br>2014 – 2017
    <p><span class="white">Kubernetes</span> <span class="tiny">Terraform</span> <span class="gone">Haskell</span>
  </main>
</div><script>"Haskell"</script></body></html>"""


@pytest.mark.parametrize("extension", ["pdf", "docx", "doc", "rtf", "odt", "html"])
def test_every_format_gives_the_same_person_without_the_hidden_words(extension):
    reading = read_cv(PAGE.encode() if extension == "html" else saved_as(extension))
    found = reading.profile
    assert (found.name, found.emails, found.phones) == (
        "Zoé Brückner",
        ["zoe.brueckner@example.test"],
        ["+44 20 7946 0456"],
    )
    assert (jobs(reading), [study.school for study in found.education]) == (JOBS, ["University of Leeds"])
    assert any("github.com/zbrueckner" in link for link in found.links)
    assert "Moved the nightly loads to a more efficient warehouse." in reading.text
    assert "Python\nDocker\nTableau" in reading.text
    assert [word for word in ("Fortran", "Kubernetes", "Terraform", "Haskell") if word in reading.text] == []
    assert (found.has_hidden_text, HIDDEN_TEXT in reading.issues) == (True, True)


def words_of(content):
    reading = read_cv(content.encode())
    return reading.text, reading.profile.has_hidden_text


@pytest.mark.parametrize(
    "attributes",
    [
        "hidden",
        "style='visibility: hidden'",
        "style='opacity: 0'",
        "style='color: transparent'",
        "style='color: rgb(252, 252, 252)'",
        "style='background: black'",
        "style='font: 0/0 serif'",
        "style='font-size: .1em'",
        "style='position: absolute; left: -9999px'",
        "style='height: 0; overflow: hidden'",
        "style='clip: rect(0, 0, 0, 0)'",
        "style='display: none !important; display: block'",
    ],
)
def test_what_a_browser_would_not_show_is_left_out(attributes):
    assert words_of(f"<html><p>Nadia<div {attributes}><b>Kubernetes</b></div>") == ("Nadia", True)


@pytest.mark.parametrize(
    "markup",
    [
        "<div style='background: linear-gradient(navy, teal); color: white'>Kubernetes</div>",
        "<table><tr><td bgcolor=#003366><font color=white>Kubernetes</font></table>",
        "<div style='font-size: 0'><span style='font-size: 14px'>Kubernetes</span></div>",
        "<div style='position: fixed; background: navy'></div><p style='color: white'>Kubernetes",
        "<div style='opacity: 0.6; margin-left: -10px'>Kubernetes</div>",
    ],
)
def test_what_a_browser_would_show_is_read(markup):
    assert words_of(f"<html><p>Nadia</p>{markup}") == ("Nadia\nKubernetes", False)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"Zo\'e9 \endash  M\u252?ller\tab x", "Zoé – Müller\tx"),
        (r"\ansicpg1251 \'c8\'e2\'e0\'ed", "Иван"),
        (r"{\fonttbl{\f1\fnil\fcharset134 SimSun;}}\f1\'cd\'f5\'ce\'b0", "王伟"),
        (r"\uc2\u29579\'cd\'f5\uc0\u20255 !", "王伟!"),
        (r"\u-10174?\u-8265?", "𠮷"),
        (r"a{\*\unknown b}{\pict\bin2 }}}{\deleted c}{\info{\author d}}\{e\}", "a{e}"),
        (r"\trowd\cellx1\cellx2\intbl a\cell b\cell\row\pard c", "a\tb\nc"),
    ],
)
def test_rtf_is_decoded(source, text):
    assert words_of(rf"{{\rtf1 {source}}}") == (text, False)
