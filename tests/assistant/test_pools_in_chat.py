import pytest

from tests.assistant.chat import PRIYA, TOM, WEI, ZOE, Chat


@pytest.fixture(scope="module")
def sample(new_company):
    with new_company() as company:
        company.staff("maya").do("pool.add", candidates=[WEI, ZOE], pool="Near misses")
        company.staff("maya").do("segment.save", name="Berlin designers", query="figma")
        yield company


@pytest.mark.parametrize(
    ("text", "intent", "arguments"),
    [
        (
            "tag priya and wei as payments, on call",
            "candidate.tag",
            {"candidates": [PRIYA, WEI], "tags": ["payments", "on call"]},
        ),
        (
            "take the payments tag off priya",
            "candidate.tag",
            {"candidate": PRIYA, "tags": ["payments"], "remove": True},
        ),
        (
            "put Zoe in the Product Designer finalists pool",
            "pool.add",
            {"candidate": ZOE, "pool": "Product Designer finalists"},
        ),
        (
            "add priya to the near misses pool because she led a team",
            "pool.add",
            {"candidate": PRIYA, "pool": "near misses", "reason": "she led a team"},
        ),
        ("start a pool called Summer 2027", "pool.add", {"pool": "Summer 2027"}),
        ("take zoe out of the near misses pool", "pool.remove", {"candidate": ZOE, "pool": "near misses"}),
        ("delete the saved search berlin designers", "pool.remove", {"pool": "berlin designers"}),
        ("who's in the near misses pool?", "pool.show", {"pool": "near misses"}),
        ("which talent pools have we got?", "pool.show", {}),
        (
            "anyone in the near misses pool who'd suit the analyst job?",
            "pool.rematch",
            {"job": "JOB-1002", "pool": "near misses"},
        ),
        ("which past applicants fit backend?", "pool.rematch", {"job": "JOB-1001"}),
        ("compare the top 2 on backend", "candidate.compare", {"job": "JOB-1001", "top": 2}),
        ("priya vs tom becker", "candidate.compare", {"candidates": [PRIYA, TOM]}),
        ("does Priya know Kafka?", "candidate.ask", {"candidate": PRIYA, "question": "does the candidate know Kafka?"}),
    ],
)
def test_arguments_are_read(sample, text, intent, arguments):
    reply = Chat(sample.staff("maya")).say(text)
    assert (reply.intent, reply.arguments) == (intent, arguments), reply.text


def test_a_name_that_is_nobodys_never_removes_the_whole_pool(sample):
    reply = Chat(sample.staff("maya")).say("remove xerxes from the near misses pool")
    assert (reply.outcome, reply.asks_for) == ("needs_input", "candidate")


def test_a_search_is_saved_and_its_people_pooled(maya):
    chat = Chat(maya)
    found = {hit.candidate.code for hit in chat.say("find people who know Kafka").data.hits}
    chat.say("show me zoe")
    assert chat.say("save this search as Streaming people").data.size == len(found)
    chat.say("run the streaming people saved search")
    assert chat.say("add them all to the Queue experts pool").outcome == "needs_confirmation"
    assert {person.code for person in chat.say("yes").data.people} == found


def test_missing_names_are_asked_for(maya):
    chat = Chat(maya)
    assert chat.say("add priya to a talent pool").asks_for == "pool"
    chat.say("Payments people")
    chat.say("yes")
    assert [each.name for each in maya.do("pool.show").data.groups] == ["Payments people"]
    chat.say("find people who know Kafka")
    assert chat.say("save this search").asks_for == "name"
    assert chat.say("Streamers").data.name == "Streamers"


def test_a_question_carries_over_to_the_next_person(maya):
    chat = Chat(maya)
    chat.say("top 3 for backend")
    chat.say("show me wei")
    assert "The CV does not say" in chat.say("has he managed people").text
    reply = chat.say("and the first?")
    assert (reply.data.candidate.code, "Led six engineers" in reply.text) == (PRIYA, True)
    assert chat.say("how old is she?").outcome == "refused"


def test_a_pool_is_known_by_its_name_alone_even_if_that_sounds_like_a_job(sample):
    maya = sample.staff("maya")
    maya.do("pool.add", candidate=WEI, pool="Toronto accountants")
    added = Chat(maya).say("add Priya to Toronto accountants")
    assert (added.intent, added.arguments) == ("pool.add", {"candidate": PRIYA, "pool": "Toronto accountants"})
    assert Chat(maya).say("who is in toronto accountants?").intent == "pool.show"
