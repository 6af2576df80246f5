from importlib import import_module
from pkgutil import iter_modules


def subjects_of(package):
    return [import_module(f"{package}.{module.name}") for module in iter_modules(import_module(package).__path__)]
