INSERT = """
    ref.imported_skill ref.skill ref.vocabulary_version
"""
IMMUTABLE = {
    "ref.imported_skill": "",
    "ref.skill": "",
    "ref.vocabulary_version": "",
}


FORBIDDEN = [
    ("skill.with_its_parent", "user", "INSERT INTO ref.skill VALUES (DEFAULT, 1, 'x', '{}')", "nothing can be added"),
]
