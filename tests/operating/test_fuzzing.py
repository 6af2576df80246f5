"""Real requests and CVs with awkward pieces spliced in. FUZZ=100 makes the run a hundred times as long."""

import os
import random
import re
import traceback
from datetime import UTC, datetime

from assistant.service import Assistant
from assistant.turn import Turn
from assistant.words.times import read_when
from intents.examples import example_sentences
from services.document_parsing.reader import read_cv
from services.kernel.periods import read_period
from tests.document_parsing.cvs import CV

SCALE = int(os.environ.get("FUZZ", "1"))
NUMBERS = "0|00|-1|0.0|1.5|31|99|9999|0001|2147483648|9999999999999999999999999|1e999|٣|²|½|1,|1|2|3|5|7|10|12"
DATES = """{}/{}/{}|{}-{}-{}|{}.{}.{}|{}:{}|{}pm|{}-{}am|feb {} {}|29 feb|{}th|in {} days|in {} years|{} months ago
last {} weeks|for {} hours|week {}|since {}|until {}|from {} to {}|9999-12-31|0001-01-01|utc+{}|next|end of|tomorrow
friday|at {}|between {} and {}|{} working days|by|before {}|may|q{} {}"""
OTHERS = """top {}|£{}k|{}%|{}-{}k eur|CAN-{}|JOB-{}|over {}|{} years|{}/5|weight {}|x{}
İ|ß|ǆ|ﬃ|\u202e|\u0301|😀|"|(|\\|%|*|:|,|@"""
NAMES = {"candidate": "Priya Raman", "job": "JOB-1001", "user": "Omar", "item": "IN-7001"}


def piece(chance, patterns):
    return re.sub("{}", lambda _: piece(chance, NUMBERS), chance.choice(re.split("[|\n]", patterns)))


def spliced(chance, text, times):
    words = re.sub(r"(?<![\w-])\d+", lambda old: chance.choice([old[0], piece(chance, NUMBERS)]), text).split(" ")
    for _ in range(times):
        at = chance.choice([len(words), chance.randint(0, len(words))])
        words[at : at + chance.randint(0, 1)] = [piece(chance, chance.choice([DATES, OTHERS]))]
    return " ".join(words)


def assert_none_crashes(read, inputs):
    crashes = {}
    for text in inputs:
        try:
            read(text)
        except Exception as error:
            ours = [each for each in traceback.extract_tb(error.__traceback__) if ".venv" not in each.filename]
            crashes.setdefault(tuple(f"{each.filename}:{each.lineno}" for each in ours[-3:]), (text, repr(error)[:200]))
    assert not crashes, "\n".join(f"{text!r}\n  {error}\n  {place}" for place, (text, error) in crashes.items())


def test_no_message_crashes_the_assistant(helen):
    chance, assistant, caller = random.Random(SCALE), Assistant(helen.company.runtime), helen.caller
    sentences = [
        re.sub(r"{(\w+)}", lambda m: NAMES.get(m[1], "x"), each) for all in example_sentences().values() for each in all
    ]
    with_numbers = [each for each in sentences if re.search(r"(?<![\w-])\d", each)]
    picked = (chance.choice(chance.choice([sentences, with_numbers])) for _ in range(40 * SCALE))
    messages = (spliced(chance, sentence, chance.randint(0, 2)) for sentence in picked)
    assert_none_crashes(lambda text: assistant.respond(caller, Turn(text=text)), messages)


def test_no_date_crashes_its_readers():
    def read(text):
        now = datetime(2028, 2, 29, 23, tzinfo=UTC)
        read_when(text, now)
        read_when(text, now, "mdy", is_past=True)
        read_period(text, now.date())

    chance = random.Random(SCALE)
    phrases = (" ".join(piece(chance, DATES) for _ in range(chance.randint(1, 3))) for _ in range(500 * SCALE))
    assert_none_crashes(read, phrases)


def test_no_cv_crashes_the_reader():
    chance = random.Random(SCALE)
    cvs = (spliced(chance, CV, chance.randint(0, 20)) for _ in range(20 * SCALE))
    assert_none_crashes(lambda text: read_cv(text.encode()).model_dump_json(), cvs)
