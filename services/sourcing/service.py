from services.sourcing.agencies import assign_agency, demo_portal, invite_agency, withdraw_agency
from services.sourcing.forms import FormClosed, close_form, open_form, pool_general_interest, send_form, view_form
from services.sourcing.overview import list_sources
from services.sourcing.portal import submit_for_agency, view_portal
from services.sourcing.referrals import keep_cv, list_referrals, open_to_referrals, submit_referral

__all__ = [
    "FormClosed",
    "assign_agency",
    "close_form",
    "demo_portal",
    "invite_agency",
    "keep_cv",
    "list_referrals",
    "list_sources",
    "open_form",
    "open_to_referrals",
    "pool_general_interest",
    "send_form",
    "submit_for_agency",
    "submit_referral",
    "view_form",
    "view_portal",
    "withdraw_agency",
]
