"""What of a reply may be shown to a room whose members we do not know: numbers, and no name of a person or a job."""

from collections import Counter

from intents.blocks import Bar, Block, Chart
from intents.reply import Reply
from intents.wording import counted, lead
from services.application.dto import Applications, Pipelines
from services.intake.dto import Inbox
from services.requisition.dto import Jobs


def counts_in(reply: Reply) -> list[Block]:
    """A search is not counted, as its count would say whether a named person has applied."""
    match reply.data:
        case Applications() if not reply.arguments.keys() & {"score_at_least", "score_below"}:
            return [lead(f"{counted(reply.data.total, 'applicant')}.")]
        case Jobs():
            return [lead(f"{counted(reply.data.total, 'job')}.")]
        case Inbox() if "item" not in reply.arguments:
            return [lead(f"{counted(reply.data.total, 'inbox item')}.")]
        case Pipelines():
            stages: Counter[str] = Counter()
            for pipeline in reply.data.pipelines:
                stages.update(pipeline.stages)
            chart = Chart(title="Applicants by stage", bars=[Bar(label=name, value=n) for name, n in stages.items()])
            return [lead(f"{counted(stages.total(), 'person', 'people')} in the pipeline."), chart]
    return []
