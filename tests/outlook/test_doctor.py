import pytest

from channels.outlook.diagnosis import diagnose
from tests.outlook.mails import mail
from tests.outlook.microsoft365 import MAILBOX, write_certificate

OTHER_ID = "0a1b2c3d-0000-4000-8000-00000000cccc"


@pytest.fixture(scope="module")
def connected(new_company):
    with new_company() as company:
        company.staff("helen").do("channel.connect", mailbox=MAILBOX)
        yield company


@pytest.fixture
def faults(connected, microsoft, monkeypatch):
    def run(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"TALENTFLOW_OUTLOOK_{name}", str(value))
        return " ".join(details for _, is_well, details in diagnose(connected.runtime) if not is_well)

    return run


def test_a_good_set_up_passes_and_nothing_is_changed_or_sent(microsoft, faults):
    received = microsoft.mailbox.receive(mail())
    assert faults(SENDER=MAILBOX) == ""
    assert (list(microsoft.mailbox.messages.values()), microsoft.delivered) == ([received], [])


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"APP_ID": ""}, "TALENTFLOW_OUTLOOK_APP_ID is not set"),
        ({"APP_SECRET": ""}, "Set either TALENTFLOW_OUTLOOK_APP_SECRET"),
        ({"APP_SECRET": "wrong"}, "TALENTFLOW_OUTLOOK_APP_SECRET is wrong"),
        ({"APP_ID": OTHER_ID}, "no app with the id in TALENTFLOW_OUTLOOK_APP_ID"),
        ({"TENANT_ID": OTHER_ID}, "TALENTFLOW_OUTLOOK_TENANT_ID"),
        ({"APP_SECRET": "", "CERTIFICATE_FILE": "missing.pem"}, "TALENTFLOW_OUTLOOK_CERTIFICATE_FILE must be"),
        ({"SENDER": "jobs"}, "TALENTFLOW_OUTLOOK_SENDER must be"),
        ({"SENDER": "nobody@example.com"}, "a mailbox called nobody@example.com"),
    ],
)
def test_it_names_the_setting(faults, settings, named):
    assert named in faults(**settings)


def test_a_certificate_serves_instead_of_a_secret(microsoft, faults, tmp_path):
    assert faults(APP_SECRET="", CERTIFICATE_FILE=microsoft.certificate) == ""
    assert "does not hold the certificate" in faults(CERTIFICATE_FILE=write_certificate(tmp_path / "other.pem"))


@pytest.mark.parametrize(
    ("held", "missing"), [([], "Mail.Read"), (["Mail.Read"], "Mail.ReadWrite"), (["Mail.ReadWrite"], "Mail.Send")]
)
def test_it_names_the_missing_role(microsoft, faults, held, missing):
    microsoft.mailbox.roles = set(held)
    assert f"“Application {missing}” for {MAILBOX}" in faults(SENDER=MAILBOX)


def test_it_objects_to_a_grant_on_every_mailbox(microsoft, faults):
    microsoft.entra_roles = ["Mail.Read"]
    assert "reaches every mailbox" in faults()
