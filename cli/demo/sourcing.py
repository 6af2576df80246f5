"""An agency, an event and a referral, for the Sources page."""

from cli.demo.sample import act
from services.kernel.context import Runtime


def open_sources(runtime: Runtime) -> None:
    act(runtime, "maya", "agency.invite", agency="Quillon Search", email="desk@quillon.example", job="JOB-1002")
    act(runtime, "maya", "source.open", name="Spring careers fair")
    act(runtime, "helen", "source.open", kind="referral")
    friend = {"name": "Ilse Vandermolen", "email": "ilse.vandermolen@example.org", "job": "JOB-1003"}
    act(runtime, "omar", "referral.submit", **friend, note="We worked together on a checkout redesign.")
