from services.search.words import search_candidates

__all__ = ["search_candidates"]
