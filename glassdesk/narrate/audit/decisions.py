"""Layer 1, decision by decision: Lek's (2023) decision plot and dependence plot."""

import numpy as np

from glassdesk.formats import count, number
from glassdesk.narrate.audit.lens import Lens
from glassdesk.narrate.vocabulary import in_sentence, term
from glassdesk.records.arrays import Floats
from glassdesk.records.audit import mean
from glassdesk.records.views import Plot, Series, View

MOST_PATHS, MOST_POINTS = 8, 1500


def decision_plot(lens: Lens) -> View:
    findings, column = lens.findings, -1 if lens.on_preference else lens.session.column(lens.ticker)
    subject = (
        "its preference" if lens.on_preference else f"its {'order' if lens.is_flat else 'weight'} for {lens.ticker}"
    )
    title = f"How {lens.label} arrives at {subject}"
    rows = np.flatnonzero(np.isfinite(findings.effects[:, 0, column]))
    if not len(rows):
        return View(
            title, [], f"This method has no bars for {lens.ticker} on these days. Try another ticker or method."
        )
    bars = findings.effects[rows, :, column]
    order = np.argsort(np.abs(bars).mean(axis=0), kind="stable")
    paths = np.column_stack([findings.base_values[rows, column], bars[:, order]]).cumsum(axis=1)
    nearest = int(np.abs(findings.days[rows] - lens.day).argmin())
    date, heights = lens.session.date_of(findings.days[rows[nearest]]), np.arange(paths.shape[1], dtype=float)
    series = [Series("", path, heights) for path in paths[:: -(-len(paths) // MOST_PATHS)]]
    names = ["typical day", *(lens.name(lens.audit.players[player]) for player in order)]
    unit = {"points of weight": "percent of the account", "bp": "bp: switch below 0, stay above"}.get(
        lens.unit, lens.unit
    )
    caption = f"{count(len(series), 'day')} in grey. {lens.basis(findings.days[rows])}"
    chart = Plot(caption, [*series, Series(str(date), paths[nearest], heights)], unit, y_names=names)
    start, end = (number(value, 2) for value in paths[nearest, [0, -1]])
    if not np.abs(bars[nearest]).max() > 1e-9:
        return View(title, [chart], f"On {date} no input moves it from {start}.")
    largest = lens.name(lens.audit.players[np.abs(bars[nearest]).argmax()])
    return View(
        title,
        [chart],
        lens.say(
            f"Each line is one day. Read it upward: it starts at the usual value, and each input pushes it left or "
            f"right. On {date} it went from {start} to {end}, and the biggest push came from “{largest}”.",
            f"Cumulative bars, least important first. On {date} they run from {start} to {end}, and the largest is "
            f"{in_sentence(largest)}.",
        ),
    )


def dependence_plot(lens: Lens) -> View:
    findings, players = lens.findings, lens.audit.players
    effects = findings.effects[..., -1:] if lens.on_preference else findings.effects[..., :-1]
    player = lens.feature if lens.feature in players else players[np.nan_to_num(mean(abs(effects), (0, 2))).argmax()]
    x, y = np.broadcast_arrays(_readings(lens, player), effects[:, players.index(player)])
    x, y = x[np.isfinite(x + y)], y[np.isfinite(x + y)]
    name, title = lens.name(player), f"How “{lens.name(player)}” moves {lens.label}"
    if len(x) < 3 or not (np.ptp(x) > 1e-6 and np.ptp(y) > 1e-9):
        return View(title, [], f"“{name}” or its bar does not vary on these days, so there is nothing to plot.")
    trend = Series.trend(x, y, min(8, len(x) // 3))
    shown = np.random.default_rng(0).permutation(len(x))[:MOST_POINTS]
    spread = "the average over tickers" if lens.on_preference and term(player).pattern else "its value"
    caption = f"Its bar in {lens.unit}. {lens.basis(findings.days)}"
    chart = Plot(caption, [Series("", x[shown], y[shown], joined=False), trend], f"{name}: {spread}")
    link = float(np.corrcoef(x, y)[0, 1])
    more, less = ("staying", "switching") if lens.on_preference else ("a stock", "other stocks or cash")
    habit = f"The higher it is, the more the agent leans toward {more if link > 0 else less}."
    return View(
        title,
        [chart],
        lens.say(
            f"Each dot is one decision. {habit if abs(link) > 0.3 else 'There is no steady link either way.'}",
            f"The bar and the value have a correlation of {number(link, 2)} over {count(len(x), 'decision')}. "
            "Vertical spread comes from the other inputs.",
        ),
    )


def _readings(lens: Lens, player: str) -> Floats:
    """(days, N), or (days, 1) where the tickers share one value."""
    session, days = lens.session, lens.findings.days
    if player in session.card.agent(lens.agent).market_features:
        return session.features.market[player][days, None]
    if player in session.features.ticker:
        values = session.features.ticker[player][days]
        return mean(values, axis=1)[:, None] if lens.on_preference else values
    held = 100 * np.array([session.held(lens.agent, day) for day in days])
    return held.sum(axis=1, keepdims=True) if lens.on_preference else held
