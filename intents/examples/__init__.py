"""The sentences that the assistant is trained on, one file a subject. docs/assistant.md gives the format."""

from importlib.resources import files

NO_REQUEST = REMARK, THANKS, OFF_TOPIC = "remark", "thanks", "off topic"


def example_sentences() -> dict[str, list[str]]:
    """By heading: an intent's name, or one of the classes in `unavailable.txt` and `no_request.txt`."""
    sentences: dict[str, list[str]] = {}
    for file in sorted(files(__package__).iterdir(), key=lambda file: file.name):
        section: list[str] = []
        for line in file.read_text(encoding="utf-8").splitlines() if file.name.endswith(".txt") else ():
            if line.startswith("["):
                section = sentences.setdefault(line.strip("[] "), [])
            elif line.strip() and not line.startswith("# "):
                section.append(line.strip())
    return sentences
