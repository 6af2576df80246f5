from services.search.embedding import MODEL, embed, embed_cvs, embed_new_cvs, store_vectors
from services.search.finding import people_matching, prepare_search, search_candidates
from services.search.meaning import meaning_of, nearest_people
from services.search.plain import is_follow_up
from services.search.ranking import configure_ranking
from services.search.similar import find_similar

__all__ = [
    "MODEL",
    "configure_ranking",
    "embed",
    "embed_cvs",
    "embed_new_cvs",
    "find_similar",
    "is_follow_up",
    "meaning_of",
    "nearest_people",
    "people_matching",
    "prepare_search",
    "search_candidates",
    "store_vectors",
]
