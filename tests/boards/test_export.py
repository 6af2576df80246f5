import hashlib
import json
import re

import pytest

from assistant.service import Assistant
from assistant.turn import Turn
from services.files.service import path_of
from services.integrations_outbound.export.contents import COLUMNS_LEFT_OUT, EXPORTED, FILE_COLUMNS, LEFT_OUT
from services.integrations_outbound.service import export_everything
from services.kernel.errors import Conflict, Forbidden

COLUMNS = """
    SELECT nspname || '.' || relname, attname, atttypid = 'bytea'::regtype
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
    WHERE relkind IN ('r', 'p') AND NOT relispartition AND nspname !~ '^(pg_|public$|information_schema$)'
"""


@pytest.fixture(scope="module")
def scene(new_scene):
    with new_scene() as company:
        yield company


def test_every_table_is_exported_or_knowingly_left_out(scene):
    """If this fails, decide in services/integrations_outbound/export/tables.toml."""
    columns = scene.sql(COLUMNS)
    assert sorted([*EXPORTED, *LEFT_OUT]) == sorted({table for table, _, _ in columns})
    exported = [each for each in columns if each[0] in EXPORTED and each[1] not in COLUMNS_LEFT_OUT.get(each[0], ())]
    assert [each for each in exported if re.search("secret|password|token(?!s)", each[1])] == []
    contents = {
        t: name for t, name, is_bytes in exported if is_bytes and not re.search("hash|sha256|digest|print", name)
    }
    assert contents == FILE_COLUMNS


def test_an_export_is_one_whole_snapshot_with_no_credentials(scene, tmp_path):
    def rows(table):
        return list(map(json.loads, (out / f"tables/{table}.jsonl").read_bytes().splitlines()))

    def meanwhile(step):
        if step == "app.candidate":
            maya.do("candidate.add", name="Late Comer", email="late@example.org")

    helen, maya, out = scene.staff("helen"), scene.staff("maya"), tmp_path / "out"
    told = Turn(text="send hires to https://hr.example.com/hooks/its-own-key")
    assert helen.confirm(Assistant(scene.runtime).respond(helen.caller, told)).outcome == "done"
    helen.token()
    maya.do("candidate.note", candidate="CAN-5003", text='Two\nlines, a \\ and "Zoë"')
    with pytest.raises(Forbidden):
        export_everything(maya.caller, out)
    with pytest.raises(ZeroDivisionError):
        export_everything(helen.caller, out, lambda step: step == "app.app_user" and 1 / 0)
    assert list(tmp_path.iterdir()) == []

    infected, lost = (each for (each,) in scene.sql("SELECT sha256 FROM app.stored_file ORDER BY id LIMIT 2"))
    scene.sql("UPDATE app.stored_file SET scan_status = 'infected', threat = 'Test' WHERE sha256 = %s", infected)
    path_of(scene.runtime.settings, lost).unlink()
    people = scene.value("SELECT count(*) FROM app.candidate")
    assert export_everything(helen.caller, out, meanwhile).faults == 1

    written = {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*") if path.is_file()}
    sums = dict(line.split("  ")[::-1] for line in written.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in written.items()}
    tables = json.loads(written["manifest.json"])["tables"]
    assert {name: len(rows(name)) for name in EXPORTED} == {name: each["rows"] for name, each in tables.items()}
    assert {"name": "job_id", "type": "bigint", "refers_to": "app.job.id"} in tables["app.job_application"]["columns"]
    assert len(rows("app.candidate")) == people
    assert 'Two\nlines, a \\ and "Zoë"' in [each["body"] for each in rows("app.candidate_note")]
    files = {name.rpartition("/")[2]: content for name, content in written.items() if name.startswith("files/")}
    assert {each["sha256"] for each in rows("app.stored_file")} - files.keys() == {infected, lost}
    assert files[rows("app.offer_letter")[0]["pdf"]].startswith(b"%PDF")
    assert rows("audit.audit_event")[-1]["action"] == "company.export"

    secrets = scene.sql("""
        SELECT encode(secret_hash, 'hex') FROM app.credential UNION SELECT secret FROM app.webhook
        UNION SELECT encode(token_hash, 'hex') FROM app.candidate_access_token
        UNION SELECT secret FROM app.mail_secret""")
    everything = b"".join(written.values())
    assert len(secrets) > 2
    assert b"its-own-key" not in everything
    assert [each for (each,) in secrets if each.encode() in everything] == []
    assert out.stat().st_mode & 0o077 == 0
    with pytest.raises(Conflict, match="already exists"):
        export_everything(helen.caller, out)
