from services.application.dto import OneApplication
from services.kernel.dto import UserRef


class JoinPanel(OneApplication):
    user: UserRef
