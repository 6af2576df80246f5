import io

import pytest

from cli.vocabulary import import_vocabulary
from tests.services.test_vocabulary_import import ENGLISH


def test_an_import_shows_and_asks_before_it_changes_anything(company, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TALENTFLOW_HOME", str(company.runtime.settings.home))
    monkeypatch.setenv("TALENTFLOW_DATABASE_URL", company.url)
    monkeypatch.setattr("sys.stdin", io.StringIO("n\ny\n"))
    (file := tmp_path / "skills_en.csv").write_bytes(ENGLISH)
    before = company.hiring_data()

    with pytest.raises(SystemExit, match="Nothing was changed"):
        import_vocabulary([file], "helen@example.com", is_confirmed=False)
    assert "thatch roofs" in capsys.readouterr().out
    assert company.hiring_data() == before

    import_vocabulary([file], "helen@example.com", is_confirmed=False)
    assert "talentflow backfill" in capsys.readouterr().out
    import_vocabulary([file], "helen@example.com", is_confirmed=True)
    assert "Nothing was changed" in capsys.readouterr().out
