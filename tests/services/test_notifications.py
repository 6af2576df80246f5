from services.kernel.access import ActorKind
from services.notifications.dto import Notice
from services.notifications.service import forget_old_notifications, notify, withdraw

STAFF = ["maya", "helen", "omar", "lucia", "ben", "victor"]


def tell(company, text, *names, job=1, kind="job_status", by="maya", acting=ActorKind.USER):
    ids = [company.staff(name).caller.actor.user_id for name in names]
    with company.staff(by, acting).caller.transaction("test") as ctx:
        notify(ctx, ids, Notice(kind, f"! {text}", "job.list", {}, job))


def heard(staff, **which):
    found = staff.do("notification.list", **which).data.notifications
    return [each.text[2:] for each in found if each.text.startswith("! ")]


def test_neither_who_acted_nor_who_cannot_see_the_job_is_told(company):
    tell(company, "held", *STAFF)
    assert [name for name in STAFF if heard(company.staff(name))] == ["helen", "omar", "ben"]
    assert company.value("SELECT count(*) FROM app.notification WHERE text = '! held'") == 3
    tell(company, "rescored", "maya", acting=ActorKind.SYSTEM)
    assert heard(company.staff("maya")) == ["rescored"]


def test_a_notice_is_hidden_once_its_job_is(company, helen):
    omar = company.staff("omar")
    tell(company, "one", "omar")
    tell(company, "two", "omar", job=2)
    helen.do("user.revoke", user=omar.email, job="JOB-1001")
    assert (heard(omar), omar.do("notification.list").data.unread) == (["two"], 1)


def test_a_newer_notice_replaces_only_an_unread_one_of_its_kind_and_job(company, helen):
    for text, which in [("a", {}), ("b", {"job": 2}), ("c", {"kind": "scores_moved"}), ("d", {"job": None})]:
        tell(company, text, "helen", **which)
    shown = helen.do("notification.list").blocks[-1].options[0]
    tell(company, "a2", "helen")
    tell(company, "d2", "helen", job=None)
    assert heard(helen) == ["d2", "a2", "c", "b"]
    helen.do(shown.intent, **shown.arguments)
    assert heard(helen, show="unread") == ["d2", "a2"]
    tell(company, "b2", "helen", job=2)
    helen.do("action.undo")
    assert (heard(helen, show="unread"), heard(helen)[-1]) == (["b2", "d2", "a2", "c"], "b")


def test_nobody_marks_another_persons_notice(company, helen):
    tell(company, "held", "helen", "omar")
    [hers] = helen.do("notification.list").data.notifications
    assert company.staff("omar").ask("notification.read", notifications=[str(hers.id)]).outcome == "refused"
    company.staff("omar").do("notification.read")
    assert heard(helen, show="unread") == ["held"]


def test_a_settled_notice_is_withdrawn_and_an_old_one_expires(company, helen, maya):
    for job in (1, 2):
        tell(company, f"approve {job}", "helen", job=job, kind="approval_needed")
    with maya.caller.transaction("test") as ctx:
        withdraw(ctx, "approval_needed", 1)
    assert heard(helen) == ["approve 2"]
    company.sql("UPDATE app.notification SET created_at = now() - interval '31 days'")
    assert heard(helen) == []
    tell(company, "fresh", "helen")
    forget_old_notifications.run(maya.caller)
    assert company.sql("SELECT text FROM app.notification") == [("! fresh",)]
