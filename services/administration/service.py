from services.administration.branding import edit_branding, logo_of, read_logo, restore_branding, shades_of
from services.administration.showing import show_settings
from services.administration.vocabularies import edit_vocabulary, restore_entry

__all__ = [
    "edit_branding",
    "edit_vocabulary",
    "logo_of",
    "read_logo",
    "restore_branding",
    "restore_entry",
    "shades_of",
    "show_settings",
]
