"""The events so far, as a chain that shares its past with every branch."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from referee.state.events import ActionBegan, Event
from referee.state.game import State


@dataclass(frozen=True, eq=False, slots=True)
class Moment:
    """The state just after one event."""

    state: State = field(default_factory=State)
    event: Event | None = None
    before: "Moment | None" = field(default=None, repr=False)
    length: int = 0

    def then(self, events: Iterable[Event]) -> "Moment":
        moment = self
        for event in events:
            moment = Moment(event.apply(moment.state), event, moment, moment.length + 1)
        return moment

    def backwards(self) -> Iterator["Moment"]:
        moment: Moment | None = self
        while moment:
            yield moment
            moment = moment.before

    def cut_to(self, length: int) -> "Moment":
        return next(moment for moment in self.backwards() if moment.length <= length)

    def since(self, length: int) -> list[Event]:
        """The events after the first `length`, oldest first."""
        events = []
        for moment in self.backwards():
            if moment.length <= length or moment.event is None:
                break
            events.append(moment.event)
        return events[::-1]

    @property
    def action_start(self) -> "Moment":
        return next((moment for moment in self.backwards() if isinstance(moment.event, ActionBegan)), self)
