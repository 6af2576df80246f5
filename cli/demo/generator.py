"""Makes up applicants. The same number and trade always give the same person, apart from their dates."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from random import Random
from typing import Any

from anyascii import anyascii

from cli.demo.stories import Fate, Story, offered, passed_over, source_of, unfolding
from cli.demo.words import Trade, words
from services.candidate.dto import Education, Employment, Profile, Span, SpokenLanguage, month_number

_ADVERTISED_FOR = timedelta(days=120)


@dataclass(frozen=True)
class Applicant:
    text: str
    profile: Profile
    story: Story
    source: str
    work: dict[str, Span]
    """Each kind of work that the CV tells of, with its first line on it."""


def applicant(
    number: int,
    trade: Trade,
    opened: datetime,
    now: datetime,
    *,
    may_end: bool,
    closed: datetime | None = None,
    fate: Fate | None = None,
) -> Applicant:
    """How well they fit decides both what their CV shows and how far they got."""
    random = Random(number)
    fit = random.uniform(0.75, 0.98) if fate else random.betavariate(2, 1.8)
    until = closed or min(now, opened + _ADVERTISED_FOR)
    if fate:
        story = offered(random, fate, opened, until)
    elif closed:
        story = passed_over(random, fit, opened, closed)
    else:
        story = unfolding(random, fit, opened, until, may_end=may_end)
    cv = _Cv(random, trade, fit, story.entered[0].date())
    profile = cv.write(number)
    return Applicant(cv.text, profile, story, source_of(number, fit), cv.work)


class _Cv:
    """Writes a CV from top to bottom, noting where each entry lies, as the CV reader would."""

    def __init__(self, random: Random, trade: Trade, fit: float, today: date) -> None:
        self.text = ""
        self.work: dict[str, Span] = {}
        self._random, self._trade, self._today = random, trade, today
        self._months = int(8 + random.uniform(0.1, 1) * fit * 200)
        core = [skill for skill in self._some(trade["core"], len(trade["core"]) - 1) if random.random() < fit + 0.15]
        common = [skill for skill in words()["common_skills"] if skill not in trade["core"]]
        rare = self._some(words()["rare_skills"], random.random() < 0.05)
        self._skills = [*core, *self._some(trade["other"], random.randint(3, 6)), *self._some(common, 2), *rare]
        self._used = [skill for skill in self._skills if random.random() < 0.8] or self._skills

    def write(self, number: int) -> Profile:
        last_name = self._any("last_names") if self._random.random() < 0.7 else self._coined()
        name = f"{self._any('first_names')} {last_name}"
        mailbox = re.sub("[^a-z.]", "", anyascii(name).lower().replace(" ", ".", 1))
        # The number keeps both unique. Neither this domain nor this area code can reach anyone.
        email, phone = f"{mailbox}{number}@example.net", f"+1 555 {200 + number // 10_000} {number % 10_000:04}"
        location = ", ".join(dict.fromkeys(self._any("places").split("/")))
        title = self._random.choice(self._trade["titles"])
        personal = self._add(name, f"{location} | {email} | {phone}")
        self._add("", "Profile")
        self._add(f"{self._any('traits')} {title}. {' '.join(self._some(words()['aims'], 2))}")
        self._add("", "Experience")
        employment, education = self._employment(title), self._education()
        self._add("", "Skills", ", ".join(self._skills), "", "Languages")
        spoken = ["English", self._any("languages")]
        line = self._add(", ".join(spoken))
        self._add("", "Interests", ", ".join(self._some(words()["interests"], 3)).capitalize())
        return Profile(
            name=name,
            emails=[email],
            phones=[phone],
            location=location,
            employment=employment,
            education=[education],
            skills=self._skills,
            languages=[SpokenLanguage(name=language, span=line) for language in spoken],
            personal_spans=[personal],
        )

    def _employment(self, title: str) -> list[Employment]:
        count = min(5, 1 + self._months // 30)
        now = month_number(self._today)
        starts = sorted(now - ago for ago in [self._months, *self._some(range(3, self._months - 3, 6), count - 1)])
        ends = [*(_first_of(start - 1) for start in starts[1:]), None]
        length, posts = self._random.randint(1600, 3000) // count, []
        title = f"Senior {title}" if self._months > 84 else title
        for start, end in zip(map(_first_of, reversed(starts)), reversed(ends), strict=True):
            employer = self._employer()
            begins, _ = self._add(f"{title}, {employer}", f"{start:%b %Y} – {f'{end:%b %Y}' if end else 'Present'}")
            skills = self._some(self._used, max(1, len(self._used) * 2 // 3))
            while len(self.text) - begins < length:
                work, line = self._achievement(skills)
                self.work.setdefault(work, self._add(line))
            posts.append(Employment(employer=employer, title=title, start=start, end=end, span=self._since(begins)))
            self._add("")
            title = self._random.choice(self._trade["titles"])
        return posts

    def _achievement(self, skills: list[str]) -> tuple[str, str]:
        random = self._random
        outcome = self._any("outcomes").format(
            percent=random.randint(5, 60),
            few=random.randint(2, 12),
            many=random.randint(2, 90) * 10,
            codename=self._coined(),
            city=self._any("places").partition("/")[0],
            employer=self._employer(),
        )
        means = f" {random.choice(('using', 'with'))} {random.choice(skills)}" if random.random() < 0.6 else ""
        verb, work = self._any("verbs"), random.choice(self._trade["work"])
        return work, f"• {verb} {work}{means}, {outcome}."

    def _education(self) -> Education:
        level, award = self._any("degrees")
        degree, school = f"{award} {self._random.choice(self._trade['subjects'])}", f"University of {self._coined()}"
        self._add("Education")
        span = self._add(f"{degree}, {school}, {self._today.year - self._months // 12 - 1}")
        return Education(school=school, degree=degree, level=level, span=span)

    def _add(self, *lines: str) -> Span:
        begins = len(self.text)
        self.text += "\n".join(lines) + "\n"
        return self._since(begins)

    def _since(self, begins: int) -> Span:
        return begins, len(self.text) - 1

    def _employer(self) -> str:
        return f"{self._coined()} {self._any('businesses')}"

    def _coined(self) -> str:
        return f"{self._any('stems')}{self._any('endings')}"

    def _any(self, kind: str) -> Any:
        return self._random.choice(words()[kind])

    def _some(self, choices: list[Any] | range, count: int) -> list[Any]:
        return self._random.sample(choices, count)


def _first_of(month: int) -> date:
    year, index = divmod(month - 1, 12)
    return date(year, index + 1, 1)
