"""What every card must satisfy: Microsoft's schema, and our own stricter rules."""

import json
import re
from pathlib import Path

from jsonschema import Draft6Validator, ValidationError, validators

from channels.teams.buttons import Press
from channels.teams.cards import message_with
from tests.teams.client import nodes
from tests.teams.conftest import BASE_URL
from tests.teams.microsoft import MAX_MESSAGE_BYTES

SCHEMAS = Path(__file__).parent / "schemas"
ELEMENTS = """AdaptiveCard RichTextBlock TextRun ColumnSet Column Container ActionSet Action.Execute Action.OpenUrl
              Input.Text Input.Number Input.Date Input.Toggle Input.ChoiceSet"""


def _any_of(validator, choices, instance, _):
    """The library's own tries the kinds of element in order and lists every fault under each, which is slow."""
    kind = f"/{instance.get('type')}'" if isinstance(instance, dict) else ""
    likeliest_first = sorted(choices, key=lambda choice: kind not in str(choice))
    if all(next(validator.descend(instance, choice), None) for choice in likeliest_first):
        yield ValidationError(f"{instance!r} is none of the things allowed here")


_Validator = validators.extend(Draft6Validator, {"anyOf": _any_of})
# Cards declare 1.5, and use nothing newer than 1.4 for the sake of phones.
_CARD = _Validator(json.loads((SCHEMAS / "adaptive-card-1.4.json").read_text()))


def assert_valid(card):
    """`msteams` is Teams' own addition to the format."""
    _CARD.validate({name: value for name, value in card.content.items() if name != "msteams"})
    assert_sound(card)


def assert_sound(card):
    assert card.content["version"] == "1.5"
    assert len(json.dumps(message_with(card.content)).encode("utf-16-le")) < MAX_MESSAGE_BYTES - 2000
    for node in nodes(card.content):
        assert node.get("type", "TextRun") in ELEMENTS.split()
        assert not re.search(r"[][<>*_`~]|://|www\.|\{\{", node.get("title", ""))
        assert "{{" not in node.get("text", "")
        assert node.get("url", BASE_URL + "/").startswith(BASE_URL + "/")
    for button in card.of_type("Action.Execute"):
        assert Press.read(button["data"])
        assert button["fallback"]["data"] == button["data"]
    ids = [each["id"] for each in card.of_type("Input.")]
    assert len(ids) == len(set(ids))
