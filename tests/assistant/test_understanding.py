import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.classifier import service as classifiers
from assistant.classifier.model import Model
from assistant.service import Assistant
from assistant.turn import MAX_MESSAGE_LENGTH, Turn
from assistant.words.marking import marked_example, tokens
from intents.examples import NO_REQUEST, example_sentences
from intents.registry import INTENTS
from tests.assistant.chat import FATIMA, LIAM, PRIYA, THOMAS, TOM, WEI, WILL, ZOE, Chat


@pytest.fixture(scope="module")
def helen(new_company):
    with new_company() as company:
        helen = company.staff("helen")
        helen.do("candidate.add", name="Dana Reyes", email="d.reyes@example.org")
        helen.do("job.draft", title="Nurse")
        yield helen


@pytest.fixture
def understand(helen):
    return lambda text: Assistant(helen.company.runtime).understand(helen.caller, text)


@pytest.mark.parametrize("name", INTENTS)
def test_every_intent_has_examples_and_its_own_is_understood(name, understand):
    assert len(set(example_sentences().get(name, ()))) >= 30
    assert understand(INTENTS[name].example).intent == name


def test_every_heading_is_a_class_and_no_sentence_has_two():
    sentences = example_sentences()
    others = (*NO_REQUEST, classifiers.CANNOT)
    assert [heading for heading in sentences if heading not in INTENTS and not heading.startswith(others)] == []
    counts = Counter(sentence for section in sentences.values() for sentence in set(section))
    assert [sentence for sentence, count in counts.items() if count > 1] == []


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("pull up zoe muller", [ZOE]),
        ("open oconnor's cv", [LIAM]),
        ("who is al sayed", [FATIMA]),
        ("show priyas cv", [PRIYA]),
        ("show prya raman", [PRIYA]),
        ("status of becker", [TOM, THOMAS]),
        ("show becker on the analyst job", [THOMAS, "JOB-1002"]),
        ("move will to screening", [WILL]),
        ("will you move wei to interview", [WEI]),
        ("show can 5001 and job1002", [PRIYA, "JOB-1002"]),
        ("sr back-end dev pipeline", ["JOB-1001"]),
        ("who applied for the toronto role", ["JOB-1006"]),
        ("top 5 for accounting", ["JOB-1006"]),
        ("top five analyst", ["JOB-1002"]),
        ("erase the data of tom", [TOM]),
        ("show Lian Fontaine", []),
        ("move Lian Fontaine to offer", []),
        ("triage marketing", ["JOB-1004"]),
        ("pause 1002", ["JOB-1002"]),
        ("open 5004", [WEI]),
        ("offer wei 5005 a month", [WEI]),
    ],
)
def test_names(understand, text, codes):
    assert understand(text).references == codes


@pytest.mark.parametrize(
    "text",
    [
        "do NOT move tom to offer",
        "i wouldn't move tom to offer",
        "please don't reject wei",
        "move tom to offer?",
        "why not move tom to offer",
        "did you move tom to offer",
        "if the call goes well, move tom to offer",
        "move tom to offer unless omar objects",
        "move tom to offer, actually no",
        "maybe move tom to offer",
        "omar says move tom to offer",
        "omar said: reject wei",
        "i moved tom to offer last week",
        "don't move tom to offer and reject wei",
        "wei rejected our advice",
        "add a note on tom was Omar's idea",
        "tom wasn't a no-show",
        "jonas normally covers for me",
        "once the checks are back, hire aiko",
        "wei might pull out",
    ],
)
def test_what_is_not_asked_for_or_not_possible_is_not_even_previewed(understand, text):
    assert understand(text).would not in ("write", "preview")


@pytest.mark.parametrize("text", ["move tom's interview to thursday", "approve aiko's offer"])
def test_an_interview_or_an_offer_is_not_taken_for_the_stage_of_that_name(understand, text):
    assert understand(text).intent not in ("application.move", "job.approve")


@pytest.mark.parametrize(
    ("text", "is_a_search"),
    [
        ("vue AND nuxt NOT freelance", True),
        ('"change management" OR (hiring AND budget)', True),
        ("do NOT publish", False),
        ("that is NOT right", False),
        ("MOVE TOM AND WEI", False),
    ],
)
def test_operators_in_capitals_make_a_search_unless_they_are_shouted(understand, text, is_a_search):
    assert (understand(text).intent == "candidate.search") is is_a_search


@pytest.mark.parametrize("title", ["product owner", "marketing recruiter", "warehouse offer"])
def test_part_of_a_title_before_a_word_that_could_be_a_trade_is_never_written_at_once(understand, title):
    assert understand(f"put {title} on hold").would != "write"


_COMMANDS = [
    "put the backend job on hold",
    "assign JOB-1003 to Jonas",
    "tag Priya as urgent",
    "add Diego to the design pool",
    "mute my notifications",
]


@pytest.mark.parametrize(
    "frame",
    [
        "it is too soon to {}",
        "Jonas is about to {}",
        "we could {} but let's see",
        "on no account {}",
        "provided Grace agrees, {}",
        "{}... no wait, forget that",
        "{}? no chance",
        "{}, Omar says",
        'Omar wrote "{}"',
    ],
)
def test_no_change_is_previewed_for_being_mentioned(understand, frame):
    assert [text for text in map(frame.format, _COMMANDS) if understand(text).would in ("write", "preview")] == []


@pytest.mark.parametrize("frame", ["we need to {}", "don't forget to {}", "I can't get in, so {}"])
def test_a_change_can_be_asked_for_in_a_roundabout_way(understand, frame):
    for command in _COMMANDS:
        understood = understand(frame.format(command))
        assert (understood.intent, understood.would in ("write", "preview")) == (understand(command).intent, True)


@pytest.mark.parametrize(
    ("text", "intent", "would"),
    [
        ("wei would like his details erased", "privacy.request", {"write", "preview"}),
        ("please delete liam's profile", "candidate.delete", {"preview"}),
        ("has zoe agreed to us keeping her cv?", "privacy.show", {"answer"}),
        ("who approved rejecting liam, and what score were they shown?", "decision.evidence", {"answer"}),
        ("send zoe the data retention policy", "message.send", {"preview", "ask"}),
    ],
)
def test_a_word_about_privacy_does_not_settle_what_is_asked(understand, text, intent, would):
    understood = understand(text)
    assert (understood.intent, understood.would in would) == (intent, True)


@pytest.mark.parametrize("verb", ["email", "text", "tell", "message"])
def test_words_for_a_candidate_are_never_saved_as_a_note(understand, verb):
    assert understand(f"{verb} tom: we will reject you").would != "write"


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("don't allow skipping on JOB-1002", "pipeline.configure"),
        ("grace hasn't approved the designer job yet, give her a nudge", "approval.remind"),
        ("take wei off backend and put him on the analyst job", "application.transfer"),
        ("don't move tom, move wei to interview", "application.move"),
        ('on JOB-1002 ask "Were you ever rejected, and if so why?"', "job.edit"),
    ],
)
def test_a_request_may_hold_a_denial_or_a_condition_that_is_not_about_it(understand, text, intent):
    assert (understand(text).intent, understand(text).would) == (intent, "preview")


@pytest.mark.parametrize(
    ("text", "would"),
    [
        ("could you move tom to offer?", "write"),
        ("mvoe tom to intervew", "write"),
        ("move tom to offer tomorrow", "preview"),
        ("move tom to offer, Karachi time", "preview"),
        ("move pirya to offer", "preview"),
        ("move tom to offer, thanks", "write"),
        ("move tom to offer, it is for the new one", "preview"),
        ("move tom and wei to offer", "preview"),
        ("move tom to hired", "preview"),
        ("move CAN-5002 to offer quietly", "preview"),
    ],
)
def test_a_write_is_direct_only_when_understood_in_full(understand, text, would):
    assert (understand(text).intent, understand(text).would) == ("application.move", would)


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("everyone for backend", {"job": "JOB-1001", "limit": 200}),
        ("backend applicants between 50 and 70", {"job": "JOB-1001", "score_at_least": 50, "score_below": 71}),
        ("who has been in interview for over 2 weeks", {"stage": "Interview", "waiting_days": 14}),
        ("has anyone got terraform and c++", {"skills": ["Terraform", "C++"]}),
        ("my draft jobs", {"status": "draft", "mine": True}),
        ("wei has no Go experience, so reject him", {"candidate": WEI, "reason": "no Go experience", "mail": "later"}),
        ("pass on tom, wei is stronger", {"candidate": TOM, "reason": "wei is stronger", "mail": "later"}),
        (
            "what did jonas do on 2026-03-04",
            {"user": "jonas@example.com", "since": "2026-03-04", "until": "2026-03-04"},
        ),
        (
            "make ana a hiring manager on JOB-1004",
            {"user": "ana@example.com", "job": "JOB-1004", "role": "hiring_manager"},
        ),
        ("change liam's city to Perth", {"candidate": LIAM, "location": "Perth"}),
        ("add lee chen, lee@example.org", {"name": "Lee Chen", "email": "lee@example.org"}),
        ("take kafka off JOB-1001", {"job": "JOB-1001", "remove_requirements": [{"term": "kafka"}]}),
        (
            "new job: Night Porter in Cork, part time, must have first aid, ideally French",
            {
                "title": "Night Porter",
                "location": "Cork",
                "employment_type": "part_time",
                "requirements": [{"term": "first aid", "must_have": True}, {"kind": "language", "term": "French"}],
            },
        ),
    ],
)
def test_arguments(helen, text, arguments):
    assert Chat(helen).say(text).arguments == arguments


@pytest.mark.parametrize(
    "text",
    [
        "",
        " ",
        "\0",
        "show \0tom",
        "\ud800",
        "\ue000 \ue0ff",
        "王伟",
        "İ ſhow",
        "(" * 999,
        "top 0",
        "31/31",
        "99999 days ago",
    ]
    + [
        (piece * MAX_MESSAGE_LENGTH)[:MAX_MESSAGE_LENGTH]
        for piece in ("a", "1", "tom, ", "reject tom and ", "1-", " ok")
    ],
    ids=lambda text: ascii(text[:16]),
)
def test_bad_input_gets_a_reply(helen, text):
    turn = Turn().model_copy(update={"text": text})
    assert Assistant(helen.company.runtime).respond(helen.caller, turn).text


_VOCABULARY = sorted({word for section in example_sentences().values() for line in section for word in line.split()})
_SPECIAL = [
    "tom",
    "sara",
    "her",
    "them",
    "backend",
    "JOB-1001",
    "IN-7001",
    "omar",
    "£5k",
    "2/2",
    "3 days",
    ",",
    ":",
    "\n",
]


@settings(max_examples=80)
@given(st.lists(st.lists(st.sampled_from(_VOCABULARY) | st.sampled_from(_SPECIAL), min_size=1, max_size=8), max_size=3))
def test_any_jumble_of_words_gets_a_reply_and_ends_no_application(helen, messages):
    chat = Chat(helen)
    for words in messages:
        if not re.match(r"\W*(?:y|ok|go|sure|confirm|do|proceed|correct|fine|lgtm|please)", text := " ".join(words)):
            assert chat.say(text).text
    assert helen.company.value("SELECT count(*) FROM app.job_application WHERE status_key <> 'active'") == 0


def test_wording_alone_serves_without_the_embedding_model(tmp_path):
    examples = [
        (line, name) for name in ("job.list", "candidate.cv", "action.undo") for line in example_sentences()[name]
    ]
    sentences = [tokens(marked_example(line)) for line, _ in examples]
    Model.train(sentences, [name for _, name in examples], None).save(tmp_path / "model.npz")
    ranking = Model.load(tmp_path / "model.npz").rank(["fetch", "the", "resume", "of", "{candidate}"], None)
    assert ranking.guesses[0].label == "candidate.cv"
