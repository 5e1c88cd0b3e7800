"""What can be done on the desk. `tool('x')` calls `run` in the module `x` beside this one."""

from textual.binding import BindingType

from glassdesk.tui.cursor import Cursor
from glassdesk.tui.keys import Hint, bind, numbered

PAGE_DAYS = 20

# Help and the palette keep this order, so research tools come last.
ACTIONS: list[BindingType] = [
    bind("go_to", "slash", "tool('go_to')", "Go to a date, ticker or agent"),
    bind("price", "C", "tool('charts', 'run', 'Price')", "Price chart, with bands and trades"),
    bind("allocation", "L", "tool('charts', 'run', 'Allocation')", "Allocation chart, over time"),
    bind("side_by_side", "S", "tool('charts', 'run', 'Side by side')", "Two agents side by side"),
    bind("scoreboard", "b", "tool('scoreboard')", "Scoreboard"),
    bind("review", "v", "tool('review')", "Review the profit, and search"),
    bind("export", "x", "tool('export')", "Export decisions or a report"),
    bind("sessions", "s", "app.sessions", "Sessions: open, start, delete or back up"),
    bind("paper_step", "P", "tool('paper_step')", "Bring the paper account up to date"),
    bind("play_along", "y", "tool('play_along')", "Play along: your own choice"),
    bind("advise", "d", "tool('advice')", "Ask the agent about your own allocation"),
    bind("notes", "o", "tool('notes')", "Notes on this decision"),
    bind("flag", "f", "tool('notes', 'flag')", "Flag or unflag this decision"),
    bind("audience", "e", "audience", "Novice or expert"),
    bind("ask", "i", "tool('narration', 'ask')", "Ask about this decision"),
    bind("help", "question_mark,f1", "tool('help')", "Help for the pane, and the keys"),
    bind("glossary", "f2", "tool('help', 'glossary')", "Glossary"),
    bind("tour", "f3", "tour", "Take the tour"),
    bind("next_day", "right,l", "step(1)", "Next day"),
    bind("previous_day", "left,h", "step(-1)", "Previous day"),
    bind("page_on", "pagedown", f"step({PAGE_DAYS})", f"{PAGE_DAYS} days on"),
    bind("page_back", "pageup", f"step({-PAGE_DAYS})", f"{PAGE_DAYS} days back"),
    bind("first_day", "home,g", "step(-1000000)", "First day"),
    bind("last_day", "end,G", "step(1000000)", "Last day"),
    bind("next_switch", "n", "switch(1)", "Next switch"),
    bind("previous_switch", "N", "switch(-1)", "Previous switch"),
    bind("play", "space", "play", "Play or pause"),
    bind("faster", "plus,equals_sign", "pace(2)", "Play faster"),
    bind("slower", "minus", "pace(0.5)", "Play slower"),
    bind("down", "down,j", "select(1)", "Next row in the pane"),
    bind("up", "up,k", "select(-1)", "Previous row in the pane"),
    bind("next_agent", "a", "agent(1)", "Next agent"),
    bind("previous_agent", "A", "agent(-1)", "Previous agent"),
    bind("next_ticker", "t", "ticker(1)", "Next ticker"),
    bind("previous_ticker", "T", "ticker(-1)", "Previous ticker"),
    bind("subject", "p", "subject", "Explain the ticker or the preference"),
    bind("reference", "r", "reference", "Compare with typical or the last switch"),
    *numbered("pane", ["the agents", "the value", "the orders", "the bars", "the words"]),
    bind("zoom", "z", "zoom", "Zoom the pane"),
    bind("open", "enter", "onward", "Go on with the tour"),
    bind("back", "escape", "back", "Unzoom, end the tour or let go of the ticker"),
    bind("what_if", "w", "tool('what_if')", "What if an input were different"),
    bind("audit", "u", "tool('audit')", "Audit the agent"),
    bind("verify", "V", "tool('export', 'verify')", "Verify the session"),
    bind("patience", "D", "tool('patience')", "The patience dial: how often it acts"),
    bind("narration", "c", "tool('narration')", "How the decision is told, and by whom"),
    bind("next_method", "m", "method(1)", "Next method for the bars"),
    bind("previous_method", "M", "method(-1)", "Previous method for the bars"),
    bind("rate", "R", "tool('rating')", "Rate this explanation"),
]


def trading_hints(cursor: Cursor) -> list[Hint]:
    return [
        (1, "previous_day next_day", "day"),
        (4, "up down", "select"),
        (3, "next_switch", "next switch"),
        (5, "subject", "ticker" if cursor.place.on_preference else "stay/switch"),
        (5, "price", "charts"),
        (5, "review", "review"),
        (1 if cursor.session.picks else 7, "play_along", "your choice"),
        *[(0, "paper_step", "update")] * cursor.session.card.is_paper,
        (7, "go_to", "go to"),
        (6, "scoreboard", "scores"),
        (6, "export", "export"),
        (9, "what_if", "what if"),
        (9, "audit", "audit"),
    ]
