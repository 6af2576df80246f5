from services.posting.adverts import advert_as_read, advert_at, live_adverts
from services.posting.following import advertised_on, flag_outdated, follow_status
from services.posting.listing import list_postings
from services.posting.publishing import publish_posting, withdraw_posting

__all__ = [
    "advert_as_read",
    "advert_at",
    "advertised_on",
    "flag_outdated",
    "follow_status",
    "list_postings",
    "live_adverts",
    "publish_posting",
    "withdraw_posting",
]
