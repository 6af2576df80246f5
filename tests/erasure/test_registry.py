"""The registry of personal data agrees with the schema, and with what reads it."""

from services.personal_data.service import classed_tables, data_subject, rows_about

COLUMNS = """
    SELECT relnamespace::regnamespace || '.' || relname || '.' || attname
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
    WHERE relkind IN ('r', 'p', 'm') AND NOT relispartition
      AND relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')"""


def test_every_column_is_classed_and_every_class_is_of_a_column(sample):
    columns = {name for (name,) in sample.sql(COLUMNS)}
    classed = {name for (name,) in sample.sql("SELECT table_name || '.' || column_name FROM app.pii_classification")}
    assert sorted(columns - classed) == [], "Class these with app.classify, as docs/erasure.md shows."
    assert sorted(classed - columns) == [], "These are classed, but do not exist."


def test_the_audit_trail_masks_exactly_what_the_registry_says(sample):
    triggers = sample.sql(r"""
        SELECT tgrelid::regclass::text, array_remove(string_to_array(encode(tgargs, 'escape'), '\000'), ''),
               app.masked_columns(tgrelid::regclass::text)
        FROM pg_trigger WHERE tgfoid IN ('audit.record_change'::regproc, 'audit.record_additions'::regproc)""")
    assert ("app.candidate_note", ["body"], ["body"]) in triggers
    assert [table for table, masked, wanted in triggers if set(masked) != set(wanted)] == []


def test_every_tie_runs_and_finds_one_persons_rows_across_their_merged_records(sample):
    sample.staff("helen").do("duplicate.merge", candidate="CAN-5002", duplicate="CAN-5011", reason="Same person")
    with sample.staff("ruth").caller.transaction("test") as ctx:
        tables, subject = classed_tables(ctx.connection), data_subject(ctx, [11])
        rows = {name: rows_about(ctx, subject, table) for name, table in tables.items()}
    assert [row["display_name"] for row in rows["app.candidate"]] == ["Tom Becker", "Thomas Becker"]
    assert [len(rows[f"app.{name}"]) for name in ("job_application", "intake_parse_content", "stored_file")] == [
        2,
        2,
        2,
    ]
    assert rows["app.candidate_merge_operation"]
    assert "Priya" not in str(rows)
    out_of_reach = [
        name
        for name, table in tables.items()
        if name not in subject.ties and any(each.is_personal for each in table.columns)
        if not any(each.is_swept for each in table.columns)
    ]
    assert out_of_reach == ["staging.import_sheet"], "Erasure reads that one itself. Say whose the others' rows are."
