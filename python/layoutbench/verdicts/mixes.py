"""The choices of a mix: several kernels that share one layout."""

from ..results.records import Cell
from ..results.selecting import grouped
from .choices import Choice
from .ranking import Margins, rank


def _choices_in_layout(kernels: list[list[Cell]], margins: Margins) -> list[Choice]:
    """All combinations would be too many, and these hold the fastest of them."""
    alone = [rank([Choice((c,)) for c in own], None, margins.among(len(own))) for own in kernels]
    alike = grouped((cell for own in kernels for cell in own), lambda c: (c.route, c.path))
    return [
        *(Choice(tuple(cells)) for cells in alike.values() if len(cells) == len(kernels)),
        Choice(tuple(ranking.leader.total for ranking in alone)),
        Choice(tuple(ranking.by_time[0].total for ranking in alone)),
    ]


def all_choices(kernels: list[list[Cell]], margins: Margins) -> list[Choice]:
    """From the measured cells of each kernel, in the order of the file."""
    if len(kernels) == 1:
        return [Choice((cell,)) for cell in kernels[0]]
    choices = []
    for layout in dict.fromkeys(cell.layout for cell in kernels[0]):
        own = [[cell for cell in cells if cell.layout == layout] for cells in kernels]
        if all(own):
            choices += _choices_in_layout(own, margins)
    return list(dict.fromkeys(choices))
