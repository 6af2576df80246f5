ADMINISTRATORS = {"helen"}

CALLS = {
    "settings.show": (ADMINISTRATORS, {}),
    "vocabulary.edit": (ADMINISTRATORS, {"vocabulary": "rejection_reason", "name": "Location", "rename_to": "Too far"}),
    "branding.edit": (ADMINISTRATORS, {"name": "Fernway", "colour": "#0f766e"}),
}
SEEN = [("settings.show", {"section": "vocabularies"}), ("settings.show", {"section": "branding"})]
