import re

from fastapi.testclient import TestClient

from api.app import create_app
from assistant.service import Assistant
from services.identity.dto import CredentialKind


class Site:
    """The web process of a company, called in memory."""

    def __init__(self, company, *, is_demo=False, assistant=None, channels=()):
        self.company = company
        self.app = create_app(company.runtime, assistant or Assistant(company.runtime), channels, is_demo=is_demo)

    def client(self, address="127.0.0.1", **headers):
        return TestClient(self.app, self.company.runtime.settings.base_url, headers=headers, client=(address, 50000))

    def api(self, first_name, kind=CredentialKind.PERSONAL):
        return self.client(authorization=f"Bearer {self.company.staff(first_name).token(kind)}")

    def browser(self, first_name):
        """Signed in. Its `csrf` holds what each of its forms carries."""
        client = self.client(accept="text/html")
        page = client.get(f"/sign-in/{self.company.staff(first_name).token(CredentialKind.SIGN_IN)}")
        client.csrf = {"_csrf": re.search(r'name="_csrf" value="(\w+)"', page.text)[1]}
        return client


class Scripted:
    """An assistant that says two words and then does as it is told."""

    def __init__(self, finish):
        self.finish = finish

    def respond(self, caller, turn, on_text=None):
        for word in ("One\n", "two") if on_text else ():
            on_text(word)
        return self.finish()
