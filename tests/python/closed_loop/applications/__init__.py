"""Every file in this folder is a set of applications, listed in its `APPLICATIONS`."""

from importlib import import_module
from pkgutil import iter_modules

import pytest

APPLICATIONS = [
    application
    for module in iter_modules(__path__)
    for application in import_module(f"{__name__}.{module.name}").APPLICATIONS
]


def for_each(condition=lambda application: True):
    chosen = [pytest.param(each, id=each.name) for each in APPLICATIONS if condition(each)]
    return pytest.mark.parametrize("application", chosen)
