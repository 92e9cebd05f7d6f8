"""The command-line parser that the commands share."""

import argparse
from typing import NoReturn

from .entry import InputError


class Parser(argparse.ArgumentParser):
    """Reports a wrong call in one line, as for a wrong file."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see --help)")
