from services.config.bundled import bundled_vocabulary
from services.config.protected import protected_trait_in
from services.config.skills import Skill, Vocabulary, alternatives, fold, mentions
from services.config.traits import trait_spoken_of

__all__ = [
    "Skill",
    "Vocabulary",
    "alternatives",
    "bundled_vocabulary",
    "fold",
    "mentions",
    "protected_trait_in",
    "trait_spoken_of",
]
