"""A finished run, read back from its tables. No database."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from app.analysis.jobs import Outcome
from app.domain.column_values import Endpoint, TimeUnit

Row = dict[str, Any]


@dataclass(frozen=True)
class StoredRun:
    outcome: Outcome

    def rows(self, table: str, **where: object) -> list[Row]:
        """Those with these values. A table that would be empty is not stored."""
        if not (found := self.outcome.tables.get(table)):
            return []
        wanted = [(list(found.columns).index(name), value) for name, value in where.items()]
        kept = (row for row in found.rows if all(row[at] == value for at, value in wanted))
        return [dict(zip(found.columns, row, strict=True)) for row in kept]

    def row(self, table: str, **where: object) -> Row | None:
        return next(iter(self.rows(table, **where)), None)

    def values(self, table: str, columns: str, **where: object) -> list[list[Any]]:
        """`columns` are parted by spaces."""
        return [[row[name] for name in columns.split()] for row in self.rows(table, **where)]

    @cached_property
    def about(self) -> Row:
        return self.rows("about")[0]

    @cached_property
    def arms(self) -> list[Row]:
        """Each has the `fit` that stands for it: "informed" if experts inform it, or "plain"."""
        return self.rows("arms")

    @property
    def unit(self) -> TimeUnit:
        return TimeUnit(self.about["time_unit"])

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint(self.about["event"])

    @property
    def leading(self) -> str:
        return str(self.about["leading_model"])

    @property
    def reference(self) -> str:
        return str(self.about["reference_arm"])

    @property
    def compared(self) -> list[str]:
        """The arms from which the reference is subtracted."""
        return [arm["arm"] for arm in self.arms if arm["arm"] != self.reference]

    @property
    def fits(self) -> list[str]:
        return ["plain", "informed"][: 1 + any(arm["fit"] == "informed" for arm in self.arms)]
