"""What dialogs share."""

import re
from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Label, OptionList, Static

from glassdesk.errors import GlassdeskError
from glassdesk.formats import plain
from glassdesk.tui.fast_typing import ClosesOnce

Result = TypeVar("Result")
Value = TypeVar("Value")
DATE, AMOUNT = "a date like 2021-03-31", "a number like 25000 or 2.5"


def amount(text: str) -> float:
    """Commas count only as thousands marks, so 2,5 is refused and not read as 25."""
    return float(re.sub(r",(?=\d{3}(\D|$))", "", text))


def words(text: str, classes: str = "") -> Static:
    """Text that stays text."""
    return Static(plain(text), markup=False, classes=classes)


def field(name: str, widget: Widget) -> Horizontal:
    return Horizontal(Label(name), widget, classes="field")


class Dialog(ModalScreen[Result | None], ClosesOnce[Result | None], Generic[Result]):
    """A titled box that Esc closes with None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close")]
    HINT = "Esc closes"

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog", can_focus=False) as box:
            box.border_title, box.border_subtitle = Content(plain(self._heading)), Content(self.HINT)
            yield from self.body()
            yield words("", "problem")

    def complain(self, problem: object) -> None:
        line = self.query_one(".problem", Static)
        line.update(plain(str(problem)))
        line.display = True
        self.call_after_refresh(line.scroll_visible, animate=False)

    def entry(self, key: str, parse: Callable[[str], Value], kind: str = "") -> Value | None:
        """What was typed in a box, or None if nothing was."""
        box = self.query_one(f"#{key}", Input)
        try:
            return parse(box.value.strip().strip("'\"")) if box.value.strip() else None
        except ValueError:
            box.focus()
            raise GlassdeskError(f"{box.value!r} is not {kind}.") from None

    def action_close(self) -> None:
        self.dismiss(None)


class Page(Dialog[None]):
    """Something to read."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,f1,f2,b,q", "close", "Close")]
    HINT = "↑↓ scroll · Esc closes"

    def on_mount(self) -> None:
        box = self.query_one(".dialog")
        box.can_focus = True
        box.focus()


class ChoiceScreen(Dialog[int]):
    """A question, answered with the position of one of its choices."""

    HINT = "Enter chooses · Esc goes back"

    def __init__(self, heading: str, question: str, choices: Sequence[str]) -> None:
        super().__init__(heading)
        self._question, self._choices = question, choices

    def body(self) -> ComposeResult:
        yield words(self._question, "paragraph")
        yield OptionList(*(Text(plain(choice)) for choice in self._choices), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class QuestionScreen(Dialog[str]):
    """A question, answered in a line of text."""

    HINT = "Enter sends · Esc closes"

    def __init__(self, heading: str, question: str) -> None:
        super().__init__(heading)
        self._question = question

    def body(self) -> ComposeResult:
        yield words(self._question, "paragraph")
        yield Input(compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(plain(event.value).strip())
