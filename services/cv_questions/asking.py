"""Rules answer what they can. The rest goes to a language model, or else to the nearest passages."""

import time
from contextlib import suppress

from sqlalchemy import text

from services.ai_orchestration.dto import AiRun, Capability, ModelUnavailable
from services.ai_orchestration.service import (
    EMBEDDING_MODEL,
    LanguageModel,
    load_embedder,
    load_model_settings,
    record_run,
)
from services.candidate.dto import Profile
from services.candidate.service import find_candidate
from services.config.dto import Skill, Vocabulary, trait_spoken_of
from services.config.service import current_vocabulary
from services.cv_questions.cv import WORD, Cv
from services.cv_questions.dto import SILENT, AnsweredQuestion, AskAboutCv, CvAnswer, Reading
from services.cv_questions.facts import OF_TIME, from_facts
from services.cv_questions.nearest import nearest_passages
from services.cv_questions.picking import LONGEST_TEXT, pick_passages
from services.cv_questions.question import Question, read_question
from services.cv_questions.skills import from_skills, is_a_name, skills_asked
from services.kernel.command import query
from services.kernel.context import Caller, Context
from services.kernel.dto import CandidateName
from services.kernel.errors import Conflict, Forbidden
from services.kernel.permissions import Permission

_ACTION = "candidate.ask"
_RULES, _VERSION = "TalentFlow CV questions", "1"
_NEAREST = "This is the nearest that the CV comes to it."
_CV = text("SELECT text, profile, received_on FROM app.v_cv WHERE candidate_id = :id AND text IS NOT NULL")
_STEMS = text("""
    SELECT word, (ts_lexize('english_stem', app.normalise(word)))[1] FROM unnest(CAST(:words AS text[])) AS word
""")


def read_for_answer(caller: Caller, args: AskAboutCv) -> AnsweredQuestion:
    with caller.transaction(_ACTION) as ctx:
        person = find_candidate(ctx.under(Permission.READ_CANDIDATES), args.candidate)
        if trait := trait_spoken_of(args.question):
            raise Forbidden(
                f"I don't answer questions about {trait}, whatever the CV of {person.code} says. "
                "It is protected by law and must play no part in hiring. Ask about their work instead."
            )
        cv = _load(ctx, person, args.question)
        _, vocabulary = current_vocabulary(ctx)
    started, question = time.perf_counter(), read_question(args.question, cv, person.name)
    skills, rest = skills_asked(question, vocabulary)
    named = from_skills(question, cv, skills, vocabulary)
    reading, model = (
        from_facts(question, cv, names_a_skill=bool(skills) and not rest) or (None if rest else named),
        _RULES,
    )
    if not reading and (picked := _by_model(caller, person, cv, args.question)):
        return AnsweredQuestion(**dict(args), reading=picked)
    if not reading:
        reading, model = _by_nearness(caller, question, cv, skills, vocabulary)
    if reading.finding == "silent" and named:
        reading = named.model_copy(update={"finding": "nearest", "answer": f"{named.answer} It does not say more."})
    _record(caller, person, args.question, reading, model, time.perf_counter() - started)
    return AnsweredQuestion(**dict(args), reading=reading)


@query(Permission.READ_CANDIDATES)
def answer_question(ctx: Context, args: AnsweredQuestion) -> CvAnswer:
    """Answer a question about one candidate's CV with quotes from it, or say that the CV does not say."""
    return CvAnswer(**dict(args.reading), candidate=find_candidate(ctx, args.candidate), question=args.question)


def _load(ctx: Context, person: CandidateName, question: str) -> Cv:
    row = ctx.session.execute(_CV, {"id": person.pk}).first()
    if row is None:
        raise Conflict(f"There is no readable CV on file for {person}.")
    words = list(set(WORD.findall(f"{row.text} {question}".lower())))
    stems = {word: stem for word, stem in ctx.session.execute(_STEMS, {"words": words}) if stem}
    return Cv(row.text, Profile.model_validate(row.profile), row.received_on, stems)


def _by_model(caller: Caller, person: CandidateName, cv: Cv, question: str) -> Reading | None:
    """The switch that keeps CVs from a model holds here too. The call is its own AI run."""
    model = LanguageModel(load_model_settings())
    if len(cv.text) > LONGEST_TEXT or model.hindrance(caller, Capability.TEXT_READING):
        return None
    with suppress(ModelUnavailable):
        spans, _ = pick_passages(
            model,
            caller,
            Capability.CV_QUESTION,
            text=cv.text,
            question=question,
            subjects=[person.code],
            seconds=model.settings.turn_seconds,
        )
        return cv.reading("nearest", "A language model picked this from the CV.", map(cv.around, spans)) or SILENT
    return None


def _by_nearness(
    caller: Caller, question: Question, cv: Cv, skills: list[Skill], vocabulary: Vocabulary
) -> tuple[Reading, str]:
    """With the name of what found it."""
    words, named = question.beyond(OF_TIME), [skill for skill in skills if is_a_name(skill)]
    if named and not from_skills(question, cv, named, vocabulary):
        labels = " or ".join(skill.label for skill in named)
        return Reading(finding="silent", answer=f"The CV does not say anything about {labels}."), _RULES
    is_shouted = question.text.isupper() or question.text.istitle()
    names = [word for word in words if not word.islower() and not is_shouted and not question.text.startswith(word)]
    embedder = load_embedder(caller.runtime.settings.cache)
    spans = nearest_passages(cv, words, names, embedder)
    return cv.reading("nearest", _NEAREST, spans) or SILENT, EMBEDDING_MODEL if embedder else _RULES


def _record(caller: Caller, person: CandidateName, question: str, reading: Reading, model: str, seconds: float) -> None:
    run = AiRun(
        Capability.CV_QUESTION,
        model=model,
        model_version=_VERSION,
        status="unsure" if reading.finding == "nearest" else "succeeded",
        summary=f"Passages quoted: {len(reading.quotes)}" if reading.quotes else "The CV does not say",
        seconds=seconds,
        subjects=[person.code],
        input={"question": question},
        output=reading.model_dump(mode="json"),
    )
    with caller.transaction(_ACTION) as ctx:
        record_run(ctx, run)
