from services.config.bundled import bundled_vocabulary
from services.config.keys import key_of
from services.config.languages import LANGUAGE_NAMES, languages_meeting
from services.config.protected import protected_trait_in
from services.config.skills import (
    Skill,
    Vocabulary,
    alternatives,
    fold,
    is_mention,
    mentions,
    spellings,
    telling_tokens,
    tokens_in,
)
from services.config.traits import trait_spoken_of

__all__ = [
    "LANGUAGE_NAMES",
    "Skill",
    "Vocabulary",
    "alternatives",
    "bundled_vocabulary",
    "fold",
    "is_mention",
    "key_of",
    "languages_meeting",
    "mentions",
    "protected_trait_in",
    "spellings",
    "telling_tokens",
    "tokens_in",
    "trait_spoken_of",
]
