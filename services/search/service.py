from services.search.words import meaning_of, nearest_people, people_matching, search_candidates

__all__ = ["meaning_of", "nearest_people", "people_matching", "search_candidates"]
