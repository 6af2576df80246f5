import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from services.candidate.dto import months_worked
from services.document_parsing.service import read_safely
from services.intake.dto import MAX_FILE_BYTES, Reading
from services.kernel.settings import Settings


def parse_files(paths: list[Path]) -> int:
    """Exits 1 only if a file could not be opened. One that cannot be understood is a result, with its issues."""
    missing, settings = [], Settings()

    def read(path: Path) -> Reading:
        try:
            with path.open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            missing.append(path)
            return Reading(failure=f"The file cannot be opened: {error.strerror}.")
        return read_safely(settings, content)

    with ThreadPoolExecutor(2) as threads:
        for path, reading in zip(paths, threads.map(read, paths), strict=True):
            print(json.dumps({"file": str(path), **_as_json(reading)}), flush=True)
    return 1 if missing else 0


def _as_json(reading: Reading) -> dict[str, Any]:
    spans: dict[str, Any] = {name: {"__all__": {"span"}} for name in ("employment", "education", "languages")}
    return reading.profile.model_dump(mode="json", exclude=spans | {"personal_spans": True}) | {
        "experience_months": months_worked(reading.profile.employment, datetime.now(UTC).date()),
        **reading.model_dump(mode="json", include={"is_cover_letter", "findings"}),
        "issues": [reading.failure] if reading.failure else reading.issues,
    }
