import pytest

from services.config.dto import LANGUAGE_NAMES, languages_meeting
from services.document_parsing.reader import read_cv
from services.requisition.dto import Requirement
from tests.document_parsing.cvs import CV


def spoken(text):
    return ", ".join(f"{each.name} {each.level or '?'}" for each in read_cv((CV + text).encode()).profile.languages)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("LANGUAGES\nEnglish (native), German (B2), Polish", "English C2, German B2, Polish ?"),
        ("Languages: English, French (fluent)", "English ?, French C1"),
        ("LANGUAGES\nFluent in English, Urdu and French; basic German", "English C1, Urdu C1, French C1, German A2"),
        ("LANGUAGES\nNative: Tamil\tFluent: English, Hindi", "Tamil C2, English C1, Hindi C1"),
        ("LANGUAGES\nNative English, French (B2)", "English C2, French B2"),
        ("LANGUAGES\nDutch native, basic Polish", "Dutch C2, Polish A2"),
        ("LANGUAGES\nEnglish: fluent German: basic", "English C1, German A2"),
        ("LANGUAGES\nEnglish\nNative speaker\nSpanish\nLimited working proficiency", "English C2, Spanish B1"),
        ("LANGUAGES\nEnglish\tSpanish\nNative\tUpper intermediate", "English C2, Spanish B2"),
        ("LANGUAGES\nEnglish – full professional proficiency\nCzech, advanced (B2)", "English C1, Czech B2"),
        ("Mother tongue(s)\tItalian\nOther language(s)\nEnglish\tC1\tC2\tB2\tC1\tC1", "Italian C2, English C1"),
        (
            "SPRACHEN\nDeutsch\tMuttersprache\nEnglisch und Türkisch verhandlungssicher",
            "German C2, English C1, Turkish C1",
        ),
        ("Sprachkenntnisse: sehr gute Englischkenntnisse, Französisch (Grundkenntnisse)", "English C1, French A2"),
        (
            "LANGUES\nFrançais : langue maternelle\nAnglais courant, notions d'espagnol",
            "French C2, English C1, Spanish A2",
        ),
        ("IDIOMAS\nCastellano: nativo | Inglés: nivel alto | Alemán B1/B2", "Spanish C2, English C1, German B1"),
        ("LANGUAGES\nEnglish, French, Mandarin Chinese (all fluent)", "English C1, French C1, Mandarin C1"),
        ("LANGUAGES\nChinese (Cantonese): native", "Cantonese C2"),
        ("LANGUAGES\nEnglish ●●●●●\nFrench ●○○○○\nCzech: 4/5", "English C2, French A1, Czech C1"),
        ("LANGUAGES\nEnglish ●●●●●\nFrench ●●●●●", "English ?, French ?"),
        ("LANGUAGES\nGerman: none\nPolish, no Czech, Dutch (learning)", "Polish ?"),
        ("LANGUAGES\nEnglish (native), currently learning German", "English C2"),
        ("LANGUAGES\nCurrently learning German (A2)", "German A2"),
        ("Spanish, Portuguese, Excel", "Spanish ?, Portuguese ?"),
        ("PROFILE\nAn analyst who is fluent in German and French.", "German C1, French C1"),
        ("PROFILE\nA native Polish speaker.", "Polish C2"),
    ],
)
def test_languages_and_their_levels(text, expected):
    assert spoken(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "PROFILE\nOpened the German market with excellent French partners.",
        "PROFILE\nTaught advanced English literature, and polish every release.",
        "PERSONAL DETAILS\nNationality: German",
        "Languages: Python, Go, C",
        "REFERENCES\nTom French (native of Leeds)",
    ],
)
def test_a_language_that_is_only_mentioned_is_not_spoken(text):
    assert spoken(text) == ""


def test_a_language_is_quoted_with_its_level():
    reading = read_cv(f"{CV}SPRACHEN\nEnglisch: fließend, Dänisch".encode())
    assert [reading.text[slice(*each.span)] for each in reading.profile.languages] == ["Englisch: fließend", "Dänisch"]


def test_every_language_that_can_be_required_can_be_read():
    names = sorted(set(LANGUAGE_NAMES.values()))
    required = [Requirement(kind="language", term=name).term for name in names]
    assert spoken("LANGUAGES\n" + "\n".join(f"{name}: B2" for name in names)) == " B2, ".join(required) + " B2"


def test_mandarin_and_cantonese_are_chinese_but_not_each_other():
    assert set(languages_meeting("Chinese")) == {"Chinese", "Mandarin", "Cantonese"}
    assert set(languages_meeting("Mandarin")) == {"Chinese", "Mandarin"}
    assert languages_meeting("Cantonese") == ("Cantonese",)
