from sqlalchemy.orm import Mapped, mapped_column

from services.kernel.orm import Base, Row, by_database, in_schema


class Reference(Row):
    __abstract__ = True
    __table_args__ = in_schema("ref")

    key: Mapped[str]
    label: Mapped[str]
    is_retired: Mapped[bool] = by_database()


class Brand(Reference):
    __tablename__ = "business_unit"


class Department(Reference):
    __tablename__ = "department"


class RejectionReason(Reference):
    __tablename__ = "rejection_reason"

    cooling_off_days: Mapped[int | None]


class Source(Reference):
    __tablename__ = "source_channel"


class Currency(Base):
    __tablename__ = "currency"
    __table_args__ = in_schema("ref")

    code: Mapped[str] = mapped_column(primary_key=True)


class TimeZone(Base):
    __tablename__ = "timezone"
    __table_args__ = in_schema("ref")

    name: Mapped[str] = mapped_column(primary_key=True)


class VocabularyVersion(Row):
    __tablename__ = "vocabulary_version"
    __table_args__ = in_schema("ref")

    content_hash: Mapped[bytes]
    bundled_hash: Mapped[bytes]
    imported_through: Mapped[int]


class SkillRow(Row):
    __tablename__ = "skill"
    __table_args__ = in_schema("ref")

    vocabulary_version_id: Mapped[int]
    label: Mapped[str]
    aliases: Mapped[list[str]]
    implies: Mapped[list[str]]
    is_certificate: Mapped[bool]
    unless_near: Mapped[list[str]]


class ImportedSkill(Row):
    __tablename__ = "imported_skill"
    __table_args__ = in_schema("ref")

    filename: Mapped[str]
    concept: Mapped[str]
    label: Mapped[str]
    other_names: Mapped[list[str]]
