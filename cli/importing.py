"""`talentflow import`: uploads files as a member of staff, helps to read them, and reports on each."""

import asyncio
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from cli.installation import installation
from cli.moving_in import import_sheet, printable, report
from db.errors import SetupError
from intents import dispatcher
from intents.catalogue.inbox import STATES, outcome_of
from services.identity.service import caller_by_email
from services.intake.dto import MAX_FILES, MAX_UPLOAD_BYTES, Arrival, FollowUp, IntakeItem, Receipt, RefusedFile
from services.intake.service import count_unread, follow_up, is_litter
from services.kernel.context import Caller, Runtime
from services.kernel.errors import TooLarge
from services.kernel.priority import give_way
from services.kernel.queue import Queue
from services.kernel.worker import work
from services.moving_in.service import is_spreadsheet
from services.wiring import TASKS

_ACTION = "intake.import"
_BATCH_FILES = 25
_BATCH_BYTES = 32 * 2**20
_LANES: dict[Queue, int] = {"parse": 3, "slow_parse": 2}
_CONTAINERS = (".zip", ".eml")


def import_files(paths: list[Path], email: str, job: str | None, choices: dict[str, Any], *, is_confirmed: bool) -> int:
    """Exits 1 if any file was not stored, or no row of a sheet could be. A file that waits in the inbox is stored."""
    with installation() as runtime:
        give_way()
        run = _Import(caller_by_email(runtime, email), job)
        files = [file for path in paths for file in run.files_under(path)]
        if not files and not run.refused:
            raise SetupError("There are no files to import there.")
        if any(is_spreadsheet(path.name) and not path.is_dir() for path in paths):
            return run.move_in(files, choices | {"job": job}, is_confirmed=is_confirmed)
        asyncio.run(run.take_in(files))
        run.report()
    return 1 if run.refused else 0


class _Import:
    def __init__(self, caller: Caller, job: str | None) -> None:
        self._caller, self._job = caller, job
        self._arrivals: list[Arrival] = []
        self.refused: list[RefusedFile] = []

    def files_under(self, path: Path) -> Iterator[Path]:
        if not path.is_dir():
            yield path
        for folder, subfolders, names in os.walk(path, onerror=self._unreadable) if path.is_dir() else ():
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            files = (Path(folder, name) for name in sorted(names))
            yield from (file for file in files if not is_litter(str(file)))

    def move_in(self, files: list[Path], choices: dict[str, Any], *, is_confirmed: bool) -> int:
        """Whatever is named beside a spreadsheet is its people's CVs."""
        if not (batch := import_sheet(self._caller, files, choices, is_confirmed=is_confirmed)):
            return 0
        if len(files) > 1:
            with Console(stderr=True).status("Reading and scoring the CVs"):
                asyncio.run(work(self._caller.runtime, TASKS, queues=list(_LANES), until_empty=True))
        report(self._caller, batch)
        return 0 if batch.state == "imported" and batch.counts.refused < batch.row_count else 1

    async def take_in(self, files: list[Path]) -> None:
        runtime, over = self._caller.runtime, asyncio.Event()
        readers = [asyncio.create_task(_keep_reading(runtime, *lane, over)) for lane in _LANES.items()]
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        try:
            with Progress(*columns, console=Console(stderr=True)) as progress:
                stored = progress.add_task("Storing", total=len(files))
                for batch in _batches(files):
                    await asyncio.to_thread(self._upload, batch)
                    progress.advance(stored, len(batch))
                read = progress.add_task("Reading and scoring", total=len(self._arrivals))
                while unread := await asyncio.to_thread(self._unread):
                    progress.update(read, completed=len(self._arrivals) - unread)
                    for ended in (await asyncio.wait(readers, timeout=0.25, return_when=asyncio.FIRST_COMPLETED))[0]:
                        ended.result()
                progress.update(read, completed=len(self._arrivals))
        finally:
            over.set()  # A cancellation alone can be lost, if it comes just as a reader gets its connection.
            for reader in readers:
                reader.cancel()
            await asyncio.wait(readers)

    def report(self) -> None:
        outcomes: Counter[str] = Counter()
        items = {item.id: item for item in self._items_now()}
        for arrival in self._arrivals:
            item = items[arrival.item.id]
            state = "Already received" if arrival.is_repeat else STATES[item.state]
            outcomes[state] += 1
            print(printable(f"{arrival.filename}: {state} ({item.code}). {outcome_of(item)}"))
        for file in self.refused:
            outcomes["Not stored"] += 1
            print(printable(f"{file.filename}: Not stored. {file.problem}"))
        counts = ", ".join(f"{state.lower()} {count:,}" for state, count in outcomes.most_common())
        print(f"Files: {outcomes.total():,} ({counts}).")

    def _upload(self, batch: list[Path]) -> None:
        files = [
            {"filename": _name(path), "content": content} for path in batch if (content := self._read(path)) is not None
        ]
        if not files:
            return
        reply = dispatcher.run(self._caller, "intake.upload", {"files": files, "job": self._job})
        if isinstance(reply.data, Receipt):
            self._arrivals += reply.data.arrivals
            self.refused += reply.data.refused
        elif reply.status == TooLarge.status:
            self.refused += [RefusedFile(filename=_name(path), problem=reply.text) for path in batch]
        else:
            raise SetupError(reply.text)

    def _read(self, path: Path) -> bytes | None:
        try:
            if path.is_file() and path.stat().st_size <= MAX_UPLOAD_BYTES:
                return path.read_bytes()
            problem = "It is over 200 MB." if path.is_file() else "It is not a regular file."
            self.refused.append(RefusedFile(filename=_name(path), problem=problem))
        except OSError as error:
            self._unreadable(error)
        return None

    def _unreadable(self, error: OSError) -> None:
        self.refused.append(RefusedFile(filename=_name(Path(error.filename)), problem=f"{error.strerror}."))

    def _unread(self) -> int:
        with self._caller.transaction(_ACTION) as ctx:
            return count_unread(ctx, [arrival.item for arrival in self._arrivals])

    def _items_now(self) -> Iterator[IntakeItem]:
        ids = [arrival.item.id for arrival in self._arrivals]
        for start in range(0, len(ids), MAX_FILES):
            with self._caller.transaction(_ACTION) as ctx:
                items = follow_up(ctx, FollowUp(items=ids[start : start + MAX_FILES])).items
            yield from items


async def _keep_reading(runtime: Runtime, queue: Queue, slots: int, over: asyncio.Event) -> None:
    """So that an import needs no worker. Beside one, the two share the queue."""
    while not over.is_set():
        await work(runtime, TASKS, queues=[queue], until_empty=True, concurrency=slots)
        await asyncio.sleep(0.2 if queue == "parse" else 1)


def _batches(files: list[Path]) -> Iterator[list[Path]]:
    """A zip or an e-mail goes alone, so that passing a limit refuses only itself."""
    batch: list[Path] = []
    size = 0
    for path in files:
        if path.suffix.lower() in _CONTAINERS:
            yield [path]
            continue
        batch.append(path)
        size += path.stat().st_size if path.is_file() else 0
        if len(batch) == _BATCH_FILES or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _name(path: Path) -> str:
    return os.fsencode(path.name).decode(errors="replace")
