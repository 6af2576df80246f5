INSERT = "app.cover"
UPDATE = {"app.cover": "ends_at"}

COVER = """INSERT INTO app.cover (absent_user_id, covering_user_id, starts_at, ends_at, arranged_by_user_id)
           SELECT min(id), max(id), now(), now() + interval '1 day', min(id) FROM app.app_user;"""

FORBIDDEN = [
    ("cover.by_a_person", "ai_agent", COVER, "arrange cover"),
    ("one person covers at a time", "user", COVER * 2, "one_cover_at_a_time"),
]
