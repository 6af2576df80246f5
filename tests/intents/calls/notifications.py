from tests.intents.cast import EVERYONE

CALLS = {
    "notification.settings": (EVERYONE, {}),
    "notification.configure": (EVERYONE, {"new_applicants": "digest", "quiet_from": "18:00"}),
}
SEEN = [("notification.settings", {})]
