"""Who in the sample company may do what."""

RECRUITERS = {"maya", "helen"}
EDITORS = RECRUITERS | {"omar", "grace"}
READERS = EDITORS | {"ruth"}
INSIDERS = READERS | {"ben"}
EVERYONE = INSIDERS | {"victor"}
AUDITORS = {"helen", "ruth"}

PRIYA = {"candidate": "CAN-5001"}
