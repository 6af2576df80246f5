from collections import Counter, defaultdict

from services.analytics.dto import Filters, Recruiter, Recruiters
from services.analytics.scope import IN_PERIOD, IN_SCOPE, scope_of
from services.analytics.speed import MEDIAN_DAYS_TO_HIRE
from services.analytics.wording import COUNTED_ONCE, many, sentence, tenths, too_few
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission

_DEFINITION = (
    "Each application, interview, offer and hire of the period is credited to whoever owned the application, or else "
    "its job, at that moment, so a handover does not move the past. Open jobs and active applicants are as of now. "
    f"Days to hire is the median from applying to being hired. {COUNTED_ONCE}"
)
_COUNTS = f"""
    SELECT recruiter_id, kind, count(*) FROM app.v_report_credit
    WHERE {IN_PERIOD} AND kind IN ('applied', 'interviewed', 'offered', 'hired') GROUP BY 1, 2
    UNION ALL
    SELECT recruiter_id, 'active', count(*) FROM app.v_report_credit WHERE {IN_SCOPE} AND kind = 'active' GROUP BY 1
    UNION ALL
    SELECT owner_id, 'open', count(*) FROM app.v_report_job WHERE {IN_SCOPE} AND is_open GROUP BY 1
"""
_SPEEDS = f"""
    SELECT recruiter_id, {MEDIAN_DAYS_TO_HIRE} FROM app.v_report_hire
    JOIN (SELECT id, recruiter_id FROM app.v_report_credit WHERE kind = 'hired') credit USING (id)
    WHERE {IN_PERIOD} GROUP BY 1
"""
_NAMES = "SELECT id, name, email FROM app.app_user WHERE id = ANY (CAST(:ids AS bigint[]))"


@query(Permission.READ_REPORTS)
def recruiters(ctx: Context, args: Filters) -> Recruiters:
    """Report each recruiter's applications, interviews, offers, hires and time to hire."""
    scope = scope_of(ctx, args)
    covers = scope.covers
    counts: dict[int | None, Counter[str]] = defaultdict(Counter)
    for user_id, kind, count in scope.rows(_COUNTS):
        counts[user_id][kind] = count
    total = sum(counts.values(), Counter[str]())
    if scope.hides(max(total[kind] for kind in ("applied", "active", "interviewed", "offered", "hired"))):
        headline = too_few(covers, "applications")
        return Recruiters(covers=covers, headline=headline, definition=_DEFINITION, is_withheld=True)

    speeds = {user_id: tenths(median) for user_id, median in scope.rows(_SPEEDS)}
    staff = {user.id: user for user in scope.rows(_NAMES, ids=list(filter(None, counts)))}
    found = [
        Recruiter(
            recruiter=staff[user_id].name if user_id else "No recruiter",
            email=staff[user_id].email if user_id else None,
            open_jobs=theirs["open"],
            applications=theirs["applied"],
            active_applications=theirs["active"],
            interviews=theirs["interviewed"],
            offers=theirs["offered"],
            hires=theirs["hired"],
            median_days_to_hire=scope.unless_few(speeds.get(user_id), theirs["hired"]),
        )
        for user_id, theirs in counts.items()
    ]
    found.sort(key=lambda each: (-each.hires, -each.applications, each.recruiter))
    finding = f"{many(total['hired'], 'hire')} and {many(total['applied'], 'application')}"
    if len(found) > 1 and found[0].hires > found[1].hires and found[0].email:
        finding += f". {found[0].recruiter} made the most hires, {found[0].hires:,}"
    return Recruiters(covers=covers, headline=sentence(covers, finding), definition=_DEFINITION, recruiters=found)
