"""`talentflow export`: everything that the company holds, in a folder that needs no TalentFlow to read."""

from pathlib import Path

from rich.console import Console

from cli.installation import installation
from services.identity.service import caller_by_email
from services.integrations_outbound.service import export_everything


def export_company(path: Path, email: str) -> int:
    with installation() as runtime, Console(stderr=True).status("Exporting") as status:
        caller = caller_by_email(runtime, email)
        done = export_everything(caller, path.resolve(), lambda step: status.update(f"Exporting {step}"))
    print(f"Exported {done.rows:,} rows of {done.tables} tables, and {done.files:,} files, to {path}.")
    print("It holds everyone's personal data, unencrypted, and erasure does not reach it.")
    if done.faults:
        print(f"Files that could not be copied whole: {done.faults:,}. files-left-out.jsonl says which, and why.")
    return 1 if done.faults else 0
