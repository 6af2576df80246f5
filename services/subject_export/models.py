from sqlalchemy.orm import Mapped

from services.kernel.downloads import Download


class StoredSubjectExport(Download):
    __tablename__ = "subject_export"

    candidate_id: Mapped[int]
    record_codes: Mapped[list[str]]
