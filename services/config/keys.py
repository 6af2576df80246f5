import re


def key_of(label: str) -> str:
    return "_".join(re.findall(r"\w+", label.casefold()))
