INSERT = "app.candidate_tag app.saved_segment app.talent_pool app.talent_pool_membership"
UPDATE = dict.fromkeys(INSERT.split(), "deleted_at")

TAG = "INSERT INTO app.candidate_tag (candidate_id, label) VALUES (1, '{}');"
POOL = "INSERT INTO app.talent_pool (name) VALUES ('{}');"

FORBIDDEN = [
    ("a tag once a person", "user", TAG.format("Top talent") + TAG.format("top-talent"), "uq_candidate_tag"),
    ("a pool's name once", "user", POOL.format("Café staff") + POOL.format("cafe  staff"), "uq_talent_pool"),
]
