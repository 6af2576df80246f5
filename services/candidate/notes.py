from sqlalchemy import func

from services.candidate.dto import Note, RemoveNote
from services.candidate.models import Candidate, CandidateNote
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.dto import CandidateName, JobName, Undone
from services.kernel.permissions import Permission


def add_note(ctx: Context, candidate: CandidateName, job: JobName | None, text: str) -> Note:
    note = ctx.add(CandidateNote(candidate_id=candidate.pk, job_id=job.pk if job else None, body=text))
    ctx.undo_with(RemoveNote(candidate=candidate.code, note_id=note.id))
    return Note(candidate=candidate, job=job, text=text, created_at=note.created_at)


@command(Permission.WRITE_NOTES)
def remove_note(ctx: Context, args: RemoveNote) -> Undone:
    person = ctx.find(Candidate, args.candidate)
    ctx.lock(CandidateNote, args.note_id).deleted_at = func.now()
    return Undone(summary=f"The note on {person.name} is removed.", records=[person.name])
