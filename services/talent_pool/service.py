from services.talent_pool.groups import add_to_pool, remove_from_pool, save_segment
from services.talent_pool.joining import join_pool
from services.talent_pool.matching import rematch, understand_job
from services.talent_pool.showing import show_pools
from services.talent_pool.tags import tag_people
from services.talent_pool.telling import announce_fits, queue_rematch
from services.talent_pool.undoing import reverse_change

__all__ = [
    "add_to_pool",
    "announce_fits",
    "join_pool",
    "queue_rematch",
    "rematch",
    "remove_from_pool",
    "reverse_change",
    "save_segment",
    "show_pools",
    "tag_people",
    "understand_job",
]
