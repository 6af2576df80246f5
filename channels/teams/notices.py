"""What the bot says for itself, when there is no reply from the assistant."""

from uuid import UUID

from intents.blocks import Block, Choice, Fact, Facts, Text, action
from intents.wording import lead, note
from services.kernel.orm import Json

TALK_PRIVATELY = "Hiring is confidential, so I don't answer here. Open a chat with me and ask there."
ALREADY_PRESSED = "That button has been used, so I did nothing more."
UNKNOWN_BUTTON = "I don't know that button. Ask me in words instead."
PASTED_PICTURE = "I can't read a pasted picture. Attach the CV as a file."
WORKING = "Working on it. The answer will appear in this chat."
ANSWERED = "Answered in this chat."
FAILED = "Something went wrong on my side. If you asked for a change, check whether it was made before you ask again."


def beside_button(text: str) -> Json:
    """An answer to a pressed button that leaves its card as it is."""
    return {"statusCode": 200, "type": "application/vnd.microsoft.activity.message", "value": text}


def welcome(name: str) -> list[Block]:
    return [
        lead(f"Hello, {name}. I'm TalentFlow."),
        Text(text="Ask me about your jobs and candidates in your own words, or drop CVs into this chat."),
        note("Decisions are always previewed first, and only you can confirm them."),
        Choice(options=[action("What can I ask?", "help.show")]),
    ]


def stranger(object_id: UUID | None) -> list[Block]:
    """The same for someone who never had access and someone who has lost it."""
    refused = lead("You don't have access to TalentFlow.")
    if object_id is None:
        return [refused]
    return [
        refused,
        Text(text="If you should, give this to an HR administrator."),
        Facts(facts=[Fact(label="Your Entra object id", value=str(object_id))]),
    ]
