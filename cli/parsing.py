import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from services.document_parsing.service import read_safely
from services.intake.dto import MAX_FILE_BYTES, Reading


def parse_files(paths: list[Path]) -> int:
    """Exits 1 only if a file could not be opened. One that cannot be understood is a result, with its issues."""
    missing = []

    def read(path: Path) -> Reading:
        try:
            with path.open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            missing.append(path)
            return Reading(failure=f"The file cannot be opened: {error.strerror}.")
        return read_safely(content)

    with ThreadPoolExecutor(2) as threads:
        for path, reading in zip(paths, threads.map(read, paths), strict=True):
            without_spans = {name: {"__all__": {"span"}} for name in ("employment", "education")}
            fields = reading.profile.model_dump(mode="json", exclude=without_spans)
            issues = [reading.failure] if reading.failure else reading.issues
            print(json.dumps({"file": str(path), **fields, "issues": issues}), flush=True)
    return 1 if missing else 0
