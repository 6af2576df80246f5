import io
import json
from contextlib import nullcontext

import pytest

from cli import chat
from tests.assistant.chat import SARA_NOVAK, TOM


@pytest.fixture
def piped(company, monkeypatch, capsys):
    def run(command, text):
        monkeypatch.setattr(chat, "installation", lambda: nullcontext(company.runtime))
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text)))
        command("maya@example.com")
        return capsys.readouterr().out

    return run


def test_chat_takes_numbers_and_yes_from_a_pipe(piped, company):
    shown = piped(chat.converse, b"reject sara\n2\n1\nyes\n")
    assert "2. Sara Novak" in shown
    assert "(yes/no)" in shown
    assert company.standing(SARA_NOVAK) == "rejected"


def test_understand_prints_a_line_for_each_and_does_nothing(piped, company):
    first, *others = piped(chat.show_understanding, b"move tom to offer\n\n\xff\n").splitlines()
    assert json.loads(first).items() >= {"intent": "application.move", "references": [TOM], "would": "write"}.items()
    assert len(others) == 2
    assert company.standing(TOM) == "Screening"
