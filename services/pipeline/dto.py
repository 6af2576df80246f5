from services.kernel.dto import Pk, Result


class Stage(Result):
    id: Pk
    key: str
    label: str
    is_terminal: bool
