from dataclasses import dataclass
from uuid import UUID

from assistant.service import Assistant
from assistant.turn import Turn
from tests.company import Staff

PRIYA, TOM, ZOE, WEI, SARA_KHAN, SARA_NOVAK, DIEGO, WILL, FATIMA, LIAM, THOMAS, AIKO = (
    f"CAN-{number}" for number in range(5001, 5013)
)


@dataclass
class Chat:
    """One conversation of one member of staff."""

    staff: Staff
    conversation: UUID | None = None

    def say(self, text="", **turn):
        assistant = Assistant(self.staff.company.runtime)
        reply = assistant.respond(self.staff.caller, Turn(text=text, conversation=self.conversation, **turn))
        assert reply.conversation
        self.conversation = reply.conversation
        return reply

    def press(self, reply, label):
        options = (option for block in reply.blocks for option in getattr(block, "options", ()))
        return self.say(action=next(option for option in options if label in option.label))

    def age_preview(self, minutes):
        self.staff.company.sql(
            """UPDATE app.conversation
               SET state = jsonb_set(state, '{preview,shown_at}', to_jsonb(now() - make_interval(mins => %s)))""",
            minutes,
        )
