from services.config.skills import Skill, Vocabulary, bundled_vocabulary, fold, mentions

__all__ = ["Skill", "Vocabulary", "bundled_vocabulary", "fold", "mentions"]
