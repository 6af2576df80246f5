import pytest

from services.document_parsing.reader import read_cv
from tests.company import cv_text


@pytest.mark.parametrize("name", ["王小明", "Sukarno"])
@pytest.mark.parametrize("contact", ["wxm@example.net\nLondon", "London\nwxm@example.net", "wxm@example.net\nBandung"])
def test_a_town_is_not_part_of_a_one_word_name(name, contact):
    assert read_cv(cv_text(name, contact).encode()).profile.name == name


@pytest.mark.parametrize("name", ["José Muñoz", "Søren Åberg", "François Lefèvre", "João Gonçalves"])
def test_a_short_windows_text_keeps_its_accents(name):
    assert read_cv(cv_text(name).encode("cp1252")).profile.name == name
