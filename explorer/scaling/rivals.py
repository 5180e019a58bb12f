"""The programs that do one job, which are the only ones worth comparing."""

from dataclasses import dataclass

from explorer import catalog
from explorer.catalog import Settings
from explorer.programs.program import Program
from explorer.programs.settings import Size
from explorer.scaling.costs import doublings, options_among

ARITHMETIC = "arithmetic"
WIDTHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)


@dataclass(frozen=True)
class Rivals:
    programs: tuple[Program, ...]
    options: tuple[tuple[str, int | str], ...]  # what was chosen beside the size

    @property
    def job(self) -> str:
        return self.programs[0].job

    @property
    def size(self) -> Size:
        return self.programs[0].size

    @property
    def wanted(self) -> dict[str, int | str]:
        return dict(self.options)

    @property
    def largest(self) -> int:
        return max(program.size.largest_counted for program in self.programs)

    @property
    def doubles(self) -> bool:
        """Whether their sizes run so far that they are shown by doubling."""
        return self.largest > WIDTHS[-1]

    def sizes_up_to(self, largest: int) -> list[int]:
        if self.doubles:
            return doublings(largest)
        return [*(width for width in WIDTHS if width < largest), largest]


def rivals_of(settings: Settings) -> Rivals:
    """A trained model is set against the calculators."""
    own = settings.entry.program or catalog.calculators()[0]
    programs = (
        program
        for program in (catalog.programs() if settings.entry.is_listed else [own])
        if (program.job, program.size.name) == (own.job, own.size.name)
        and options_among(program, settings.values) is not None
    )
    return Rivals(tuple(programs), settings.pairs[1:])
