from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from services.identity.dto import CredentialKind
from services.identity.service import authenticate, caller_by_directory_id, redeem_sign_in, revoke_credentials
from services.kernel.errors import RateLimited, Unauthenticated

API = [CredentialKind.PERSONAL, CredentialKind.AGENT]


def test_a_token_is_stored_only_as_a_hash_and_says_who_acts(company, maya):
    personal, agent = maya.token(), maya.token(CredentialKind.AGENT)
    assert [authenticate(company.runtime, token, API).actor.kind for token in (personal, agent)] == ["user", "ai_agent"]
    stored = "SELECT count(*) FROM app.credential c WHERE strpos(c::text || encode(secret_hash, 'escape'), %s) > 0"
    assert company.value(stored, personal) == 0


@pytest.mark.parametrize(
    "ending", ["revoked", "expired", "role removed", "role removed and given back", "another kind"]
)
def test_a_token_stops_working(company, maya, helen, ending):
    token = maya.token(CredentialKind.SIGN_IN if ending == "another kind" else CredentialKind.PERSONAL)
    if ending == "revoked":
        revoke_credentials(maya.caller, API)
    if ending == "expired":
        company.sql("UPDATE app.credential SET expires_at = now()")
    if ending.startswith("role removed"):
        helen.do("user.revoke", user=maya.email)
    if ending.endswith("given back"):
        helen.do("user.grant", user=maya.email, role="recruiter")
    with pytest.raises(Unauthenticated):
        authenticate(company.runtime, token, API)


def test_a_sign_in_link_works_once_even_when_opened_at_once(company, maya):
    link = maya.token(CredentialKind.SIGN_IN)

    def open_it(_):
        try:
            return redeem_sign_in(company.runtime, link)
        except Unauthenticated:
            return None

    with ThreadPoolExecutor(4) as threads:
        [session] = filter(None, threads.map(open_it, range(4)))
    assert authenticate(company.runtime, session, [CredentialKind.SESSION]).actor.email == maya.email


def test_the_rate_limit_is_for_each_person(new_company):
    with new_company(rate_burst=3, rate_per_second=0.001) as company:
        token = company.staff("maya").token()
        for _ in range(3):
            authenticate(company.runtime, token, API)
        with pytest.raises(RateLimited):
            authenticate(company.runtime, token, API)
        assert authenticate(company.runtime, company.staff("jonas").token(), API)


def test_a_new_colleague_is_known_by_their_directory_id(company, helen):
    ids = {"entra_tenant_id": uuid4(), "entra_object_id": uuid4()}
    assert helen.ask("user.grant", user="Sam@Example.org", role="recruiter").asks_for == "name"
    helen.do("user.grant", user="Sam@Example.org", role="recruiter", name="Sam Ito", time_zone="Asia/Tokyo", **ids)
    actor = caller_by_directory_id(company.runtime, *ids.values()).actor
    assert (actor.email, actor.time_zone) == ("sam@example.org", "Asia/Tokyo")
    with pytest.raises(Unauthenticated):
        caller_by_directory_id(company.runtime, uuid4(), ids["entra_object_id"])
    assert helen.ask("user.grant", user="maya@example.com", role="recruiter", **ids).asks_for == "entra_object_id"


def test_one_scope_can_be_revoked_alone(company, helen):
    helen.do("user.revoke", user="omar@example.com", job="JOB-1002")
    assert [job.job.code for job in company.staff("omar").do("job.list").data.jobs] == ["JOB-1001", "JOB-1003"]


def test_the_last_administrator_stays(helen):
    assert "only HR administrator" in helen.ask("user.revoke", user=helen.email).text
