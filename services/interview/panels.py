from sqlalchemy.dialects.postgresql import insert

from services.application.dto import ApplicationView
from services.application.service import find_application
from services.identity.service import user_id_of
from services.interview.dto import JoinPanel
from services.interview.models import PanelMember
from services.kernel.command import command
from services.kernel.context import Context
from services.kernel.permissions import Permission


@command(Permission.MANAGE_APPLICATIONS)
def add_to_panel(ctx: Context, args: JoinPanel) -> ApplicationView:
    """Let an interviewer see this applicant."""
    application = find_application(ctx, args)
    member = insert(PanelMember).values(job_application_id=application.pk, user_id=user_id_of(ctx, args.user))
    ctx.session.execute(member.on_conflict_do_nothing())
    return application
