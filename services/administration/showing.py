from services.administration.dto import ListEntry, Settings, ShowSettings
from services.ai_orchestration.service import capability_statuses
from services.config.service import LISTS, current_vocabulary, entries_of
from services.identity.dto import Company
from services.identity.service import CompanyRow, roles_that_see_scores, staff
from services.kernel.command import query
from services.kernel.context import Context
from services.kernel.permissions import Permission
from services.requisition.service import chains


@query(Permission.MANAGE_SETTINGS)
def show_settings(ctx: Context, args: ShowSettings) -> Settings:
    """Show who has access, the company's lists, approval chains and branding, and each use of AI with its cost."""
    shown = Settings(section=args.section, company=Company.model_validate(ctx.get(CompanyRow, 1)))
    if args.section in (None, "users"):
        shown.users, shown.roles_that_see_scores = staff(ctx), roles_that_see_scores(ctx)
    if args.section in (None, "vocabularies"):
        shown.vocabularies = {name: list(map(ListEntry.model_validate, entries_of(ctx, name))) for name in LISTS}
        shown.skills = len(current_vocabulary(ctx)[1].skills)
    if args.section in (None, "approval_chains"):
        shown.job_chains, shown.offer_chains = chains(ctx, "job"), chains(ctx, "offer")
    if args.section in (None, "ai"):
        shown.ai = capability_statuses(ctx)
    return shown
