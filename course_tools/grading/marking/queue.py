"""One question across the class, in the order in which it is marked."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from ..gradebook.assignment import Task
from ..gradebook.record import StudentRecord

#: Students who are marked as one. For a written question, only those who wrote nothing.
Group = list[StudentRecord]


@dataclass(frozen=True)
class Queue:
    task: Task
    records: list[StudentRecord]

    @property
    def students(self) -> int:
        return len(self.records)

    @cached_property
    def marked(self) -> int:
        return sum(not r.standing(self.task.name).to_mark for r in self.records)

    @property
    def right(self) -> int:
        return sum(r.standing(self.task.name).earned > 0 for r in self.records)

    @cached_property
    def groups(self) -> list[Group]:
        """Equal wrong answers first, the commonest leading; then blank, then right.

        Students with one answer but different marks stay apart, so that marking a
        group never undoes what was decided for one of them.
        """
        by_value: dict[tuple[int, str], list[StudentRecord]] = defaultdict(list)
        for record in self.records:
            by_value[self._value(record)].append(record)
        groups: dict[object, Group] = defaultdict(list)
        for value in sorted(by_value, key=lambda v: (v[0], -len(by_value[v]))):
            if len(by_value[value]) == 1:
                groups[value] = by_value[value]
                continue
            for record in by_value[value]:
                standing = record.standing(self.task.name)
                given = (
                    standing.points,
                    standing.comment,
                    standing.doubt,
                    standing.hand_points is None,
                    tuple(row.entry for row in standing.waiting),
                )
                groups[value, given].append(record)
        return list(groups.values())

    def place_of(self, key: str | None) -> int:
        """The group of this student. With none, the first that is still to be marked."""
        for place, group in enumerate(self.groups):
            if any(record.student.key == key for record in group):
                return place
        return next((n for n, g in enumerate(self.groups) if self._to_mark(g)), 0)

    def after(self, place: int) -> Group | None:
        """Where Enter leads. It comes round again to any answer that was skipped."""
        later, earlier = self.groups[place + 1 :], self.groups[:place]
        if later and not self.task.written:
            return later[0]
        return next(filter(self._to_mark, later + earlier), None)

    def comments(self) -> list[tuple[str, int]]:
        """Those in use, the commonest first."""
        used = [record.standing(self.task.name).comment for record in self.records]
        return Counter(filter(None, used)).most_common(50)

    def _to_mark(self, group: Group) -> bool:
        return group[0].standing(self.task.name).to_mark

    def _value(self, record: StudentRecord) -> tuple[int, str]:
        group = record.group(self.task.name)
        if self.task.written:
            return 0, group
        verdict = record.verdict(self.task.name)
        ranks = {"blank": 1, "correct": 3}
        return ranks.get(verdict.status, 0) if verdict else 2, group
