"""The ways in: Microsoft, a link by mail, a link from the command line, and the demo's choice of staff."""

from fastapi import APIRouter

from api.web.sign_in import by_mail, microsoft, sessions
from api.web.sign_in.page import signed_out_page
from api.web.sign_in.sessions import demo_router

__all__ = ["demo_router", "router", "signed_out_page"]

router = APIRouter()
# The last has `/sign-in/{secret}`, which would take the others' paths.
for module in (microsoft, by_mail, sessions):
    router.include_router(module.router)
