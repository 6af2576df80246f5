from email import message_from_bytes, policy

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from services.mail.mime import compose, on_the_wire
from services.mail.models import Content
from services.mail.wording import VARIABLES, fill_in, first_name
from tests.mail.post import text_of


@pytest.fixture(scope="module")
def administrator(new_company):
    with new_company() as company:
        yield company.staff("helen")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Hello {{ frist_name }}", "no variable called “frist_name”"),
        ("Your {{ score }}", "no variable"),
        ("{{ candidate.reference_code }}", "no variable"),
        ("{{ ''.__class__.__mro__ }}", "no loops or formulas"),
        ("{% for i in range(10**9) %}x{% endfor %}", "no loops or formulas"),
        ("{{ company * 10**9 }}", "no loops or formulas"),
        ("Hello {{ first_name", "no loops or formulas"),
        ("{{ company }}" * 51, "at most 50"),
        ("Dear [Name]", "would be sent as it is"),
        ("Dear {first name}", "would be sent as it is"),
        ("Quote JOB-1001", "internal reference"),
    ],
)
def test_a_bad_template_is_refused_when_it_is_saved(administrator, text, why):
    reply = administrator.ask("template.edit", template="update", text=text)
    assert (reply.asks_for, why in reply.text) == ("text", True)


def test_versions_are_kept_and_a_template_can_be_retired(administrator):
    administrator.do("template.edit", template="Keep Warm", text="One", sender="a@example.com")
    administrator.do("template.edit", template="keep warm", text="Two", clear=["sender"])
    first, last = (
        administrator.do("template.list", template="keep warm", version=n).data.templates[0] for n in (1, None)
    )
    assert (first.body, first.sender, last.body, last.sender) == ("One", "a@example.com", "Two", None)
    administrator.do("template.edit", template="keep warm", retire=True)
    assert "keep warm" not in administrator.do("template.list").text
    assert administrator.ask("message.send", candidate="CAN-5001", template="keep warm").asks_for == "template"
    assert administrator.ask("template.edit", template="rejection", retire=True).outcome == "refused"
    assert administrator.ask("template.edit", template="rejection", clear=["text"]).asks_for == "text"


def test_a_name_is_never_read_as_a_variable():
    values = dict.fromkeys(VARIABLES, "x") | {"full_name": r"{{ company }} \1"}
    assert fill_in("{{full_name}}, {company}", values) == r"{{ company }} \1, x"
    assert list(map(first_name, ["Zoë Müller", "Dr. Ada Obi", "J Smith", "王伟"])) == [
        "Zoë",
        "Dr. Ada Obi",
        "J Smith",
        "王伟",
    ]


PIECES = st.sampled_from(
    ["\r\n", "\n", "Bcc: x@example.net", "=?utf-8?q?a=0D=0ABcc:_x@example.net?=", '"', "<", ",", " ", "\u2028", "\x85"]
)
HOSTILE = st.lists(
    PIECES | st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), max_size=90), max_size=6
).map("".join)


@given(HOSTILE, HOSTILE, HOSTILE)
@example("x" * 2000, "Acme, Inc. <boss@example.net>", "<a@b>\r\nBcc: x@example.net")
def test_nothing_typed_becomes_a_header(subject, company, their_id):
    words = Content(address="a@example.org", subject=f"S {subject}", reply_to=None)
    raw = compose(
        words,
        "Hi",
        company=f"C {company}",
        sender="jobs@example.com",
        message_id="<1@example.com>",
        answers=their_id,
        is_automatic=False,
    )
    mail = message_from_bytes(raw, policy=policy.default)
    assert set(mail) <= {
        "Content-Type",
        "MIME-Version",
        "Content-Transfer-Encoding",
        "From",
        "To",
        "Subject",
        "Date",
        "Message-ID",
        "In-Reply-To",
        "References",
    }
    assert [each.addr_spec for each in mail["From"].addresses] == ["jobs@example.com"]
    assert (str(mail["Subject"]).split(), text_of(mail)) == (words.subject.split(), "Hi")
    assert raw.isascii()
    assert max(map(len, raw.split(b"\r\n"))) <= 998


@pytest.mark.parametrize(
    ("address", "carried"),
    [
        ("o'neil+jobs@example.org", "o'neil+jobs@example.org"),
        ("zoe@müller.example", "zoe@xn--mller-kva.example"),
        ("zoë@example.org", None),
        ("a@example.org\r\nBcc: b@example.org", None),
        ("=?utf-8?q?x?=@example.org", None),
        ("a(b)@example.org", None),
    ],
)
def test_only_a_plain_address_goes_on_the_wire(address, carried):
    assert on_the_wire(address) == carried
