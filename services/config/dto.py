from services.config.protected import protected_trait_in
from services.config.skills import Skill, Vocabulary, alternatives, bundled_vocabulary, fold, mentions

__all__ = ["Skill", "Vocabulary", "alternatives", "bundled_vocabulary", "fold", "mentions", "protected_trait_in"]
