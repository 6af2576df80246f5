"""Invented records with known answers: people who applied twice, and different people who resemble each other."""

from dataclasses import dataclass, replace
from datetime import date
from random import Random

from anyascii import anyascii

_GIVEN = """
    James/Jim Mohammed/Muhammad Maria/Mia Robert/Rob Elizabeth/Liz William/Bill Katarzyna/Kasia José/Pepe Michael/Mike
    Jennifer/Jen Aleksandr/Sasha Christopher/Chris Francisco/Paco Oluwaseun/Seun Margaret/Peggy Jürgen/Juergen
    Amira/Ameera Daniel/Dan Daniela/Dani Yusuf/Youssef Rebecca/Becky Giuseppe/Beppe Siddharth/Sid Anthony/Tony
    Hélène/Lena Min-jun/Minjun Stephen/Steve Ngozi/Ngo Victoria/Vicky Łukasz/Luke Samuel/Sam Samantha/Sam Haruto/Haru
    Andrew/Andy Björn/Bjoern
"""
_COMMON = "Smith Kumar García Nguyen Wang Ali Schäfer Silva Kim Ivanov Okoye O'Brien Rossi Kowalski Jones Yilmaz"
_STEMS = "Ash Bel Cor Dun Elm Fal Gar Hol Ing Jar Kel Lor Mar Nor Oak Pen Rad Sel Tor Ul Var Wex Yar Zel"
_ENDINGS = "by ton ski sen ova ez ini berg wood ford escu oglu ström ani"
_TRADES = "Systems,Foods,Bank,Health,Energy,Logistics,Retail Group,Media Ltd"
_TITLES = "Software Engineer,Data Analyst,Accountant,Nurse,Sales Manager,Product Designer,Store Assistant,Driver"
_TOWNS = "London,Berlin,Lagos,Karachi,Toronto,Madrid,Pune,Leeds,Lyon,Austin,Osaka,Warsaw"

Post = tuple[str, str, date, date | None]


@dataclass(frozen=True)
class Record:
    person: int
    """Records with the same number are one person."""
    given: str
    family: str
    email: str
    phone: str | None
    linkedin: str | None
    town: str | None
    school: str | None
    posts: tuple[Post, ...]


class Population:
    def __init__(self, seed: int, people: int) -> None:
        self.random = pick = Random(seed)
        self.short = dict(entry.split("/") for entry in _GIVEN.split())
        self.rare = [stem + ending for stem in _STEMS.split() for ending in _ENDINGS.split()]
        self.employers = [f"{name} {pick.choice(_TRADES.split(','))}" for name in pick.sample(self.rare, 200)]
        self.schools = [f"University of {name}" for name in pick.sample(self.rare, 40)]
        self.records = [self._stranger(number) for number in range(people)]
        originals, tenth = pick.sample(self.records, people // 5), people // 10
        self.records += [self._again(record) for record in originals[:tenth]]
        self.records += [self._lookalike(record, people + number) for number, record in enumerate(originals[tenth:])]

    def _stranger(self, person: int) -> Record:
        pick = self.random
        start, posts = 2026, list[Post]()
        for _ in range(pick.choice([0, 1, 2, 2, 3, 4])):
            start -= pick.randint(1, 5)
            began, ended = date(start, pick.randint(1, 12), 1), posts[-1][2] if posts else None
            posts.append((self._popular(self.employers), pick.choice(_TITLES.split(",")), began, ended))
        return Record(
            person,
            self._popular(list(self.short)),
            self._popular(_COMMON.split()) if self._chance(0.4) else pick.choice(self.rare),
            self._email(),
            self._phone() if self._chance(0.9) else None,
            f"linkedin.com/in/{pick.getrandbits(40):x}" if self._chance(0.4) else None,
            self._popular(_TOWNS.split(",")) if self._chance(0.85) else None,
            self._popular(self.schools) if self._chance(0.8) else None,
            tuple(posts),
        )

    def _again(self, first: Record) -> Record:
        """Each thing changes by itself, so a few of them keep nothing that could give them away."""
        fresh = self._stranger(first.person)
        given, family = self._respelt(first.given, first.family, fresh.family)
        posts = [self._retold(post) for post in first.posts if self._chance(0.85)]
        if posts and posts[0][3] is None and self._chance(0.35):
            moved = date(2026, 6, 1)
            posts = [(self._popular(self.employers), posts[0][1], moved, None), (*posts[0][:3], moved), *posts[1:]]
        is_typed_in = self._chance(0.1)
        return Record(
            first.person,
            given,
            family,
            first.email.replace("@", "+jobs@") if self._chance(0.1) else fresh.email,
            first.phone and first.phone.replace("+44 ", "0") if self._chance(0.55) else fresh.phone,
            first.linkedin and f"https://www.{first.linkedin}/" if self._chance(0.6) else None,
            first.town if self._chance(0.75) else fresh.town,
            first.school if self._chance(0.9) and not is_typed_in else None,
            () if is_typed_in else tuple(posts),
        )

    def _lookalike(self, other: Record, person: int) -> Record:
        record = self._stranger(person)
        return self.random.choice(
            [
                replace(record, given=other.given, family=other.family),  # a namesake
                replace(record, family=other.family, phone=other.phone, town=other.town, school=other.school),  # family
                replace(record, posts=other.posts[:1] + record.posts[1:], town=other.town),  # a colleague
                replace(record, phone=f"+44 20 7946 000{self.random.randrange(5)}"),  # sent by an agency
            ]
        )

    def _respelt(self, given: str, family: str, married: str) -> tuple[str, str]:
        slip = self.random.randrange(1, len(family) - 1)
        forms = {
            (given, family): 40,
            (self.short[given], family): 20,
            (anyascii(given), anyascii(family).upper()): 10,
            (family, given): 7,
            (f"{given} {self.random.choice(list(self.short))}", family): 7,
            (given, family[:slip] + family[slip + 1 :]): 6,
            (f"{given[0]}.", family): 4,
            (given, married): 3,
            (given, f"{family}-{married}"): 3,
        }
        return self.random.choices(list(forms), list(forms.values()))[0]

    def _retold(self, post: Post) -> Post:
        employer, title, start, end = post
        forms = [employer, employer.split()[0], f"{employer} plc", "".join(word[0] for word in employer.split())]
        if self._chance(0.2):
            start, end = start.replace(month=1), end and end.replace(month=12)
        promoted = f"Senior {title}" if self._chance(0.25) else title
        return self.random.choices(forms, [70, 12, 12, 6])[0], promoted, start, end

    def _popular(self, values: list[str]) -> str:
        return self.random.choices(values, [1 / rank for rank in range(2, len(values) + 2)])[0]

    def _email(self) -> str:
        return f"{self.random.getrandbits(48):x}@example.org"

    def _phone(self) -> str:
        return f"+44 7{self.random.randrange(10**9):09}"

    def _chance(self, share: float) -> bool:
        return self.random.random() < share
