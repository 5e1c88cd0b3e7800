"""Layer 3's trees, and the logistic model that Portelli scores masking on. Both learn from the training days."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from glassdesk.engine.agent import Agent
from glassdesk.engine.state import State
from glassdesk.explain import masking
from glassdesk.explain.attribution import Scene, recorded_state
from glassdesk.explain.audit.daily import players_of
from glassdesk.records.arrays import Floats, Ints, Mask
from glassdesk.records.audit import MASKINGS, RELATIVE, Node, Rules, mean
from glassdesk.records.explanation import HOLDINGS
from glassdesk.records.session import Session

MOST_LEAVES = 15
MOST_ROWS = 40_000


@dataclass(frozen=True)
class Cases:
    """(B, N, C) features in natural units, and (B, N) proposals less holdings, which are NaN where masked."""

    names: tuple[str, ...]
    features: Floats
    change: Floats

    @classmethod
    def by_ticker(cls, agent: Agent, state: State) -> "Cases":
        own, market, account = agent.card.ticker_features, agent.card.market_features, agent.proposer.account_players
        held = [state.holding, state.cash[:, None]] if agent.card.flat else [100 * state.holding]
        columns = [state.market[:, None], *(part[..., None] for part in held)]
        columns = [np.broadcast_to(part, (*state.holding.shape, part.shape[-1])) for part in columns]
        features = np.concatenate([state.ticker, state.ticker - mean(state.ticker, axis=1)[:, None], *columns], axis=-1)
        change = agent.proposer.output(state) - (0 if agent.card.flat else held[0])
        names = (*own, *(name + RELATIVE for name in own), *market, *account)
        return cls(names, features.astype(np.float32), np.where(state.available, change, np.nan))

    def as_portfolio(self) -> "Cases":
        """The average ticker."""
        kept = [not name.endswith(RELATIVE) for name in self.names]
        features = np.where(np.isnan(self.change)[..., None], np.nan, self.features[..., kept])
        names = tuple(name for name, keep in zip(self.names, kept, strict=True) if keep)
        trivial = np.abs(np.nansum(self.change, axis=1)) < 0.5  # Whole shares always leave a little cash over.
        return Cases(names, mean(features, axis=1)[:, None], (mean(self.change, axis=1) * ~trivial)[:, None])

    def labels(self, cuts: tuple[float, float]) -> Ints:
        """A change right at a cut, as at a saturated network's limits, takes the side that it is on."""
        sell = (self.change < cuts[0]) | ((self.change == cuts[0]) & (cuts[0] < 0))
        buy = (self.change > cuts[1]) | ((self.change == cuts[1]) & (cuts[1] > 0))
        return np.where(np.isnan(self.change), -1, 1 + buy.astype(int) - sell).astype(np.int8)

    def for_learning(self) -> tuple[Floats, Ints, tuple[float, float]]:
        """Rows, their labels, and the terciles that cut them."""
        low, high = np.nanquantile(self.change, [1 / 3, 2 / 3]).tolist()
        labels = self.labels((low, high))
        known = np.flatnonzero(labels.ravel() >= 0)
        known = np.random.default_rng(0).permutation(known)[:MOST_ROWS]
        return self.features.reshape(-1, len(self.names))[known], labels.ravel()[known], (low, high)


def training_cases(scene: Scene) -> Cases:
    return Cases.by_ticker(scene.agent, scene.beside(scene.agent.history))


def session_cases(agent: Agent, session: Session, days: range) -> Cases:
    """Over all of the session's tickers."""
    found = []
    for day in days:
        whole = recorded_state(agent, session, day)
        live = agent.proposer.columns(whole, session.card.tickers)
        cases = Cases.by_ticker(agent, whole.columns(live))
        row = np.full((len(session.card.tickers), len(cases.names) + 1), np.nan)
        row[live] = np.column_stack([cases.features[0], cases.change[0]])
        found.append(row)
    table = np.array(found)
    return Cases(cases.names, table[..., :-1].astype(np.float32), table[..., -1])


def fit_rules(training: Cases, audited: Cases) -> Rules:
    rows, labels, cuts = training.for_learning()
    model = DecisionTreeClassifier(max_leaf_nodes=MOST_LEAVES, min_samples_leaf=0.01, random_state=0).fit(rows, labels)
    tree, shares = model.tree_, model.tree_.value[:, 0]
    nodes = tuple(
        Node(
            training.names[tree.feature[place]] if tree.children_left[place] > 0 else None,
            float(tree.threshold[place]),
            int(tree.children_left[place]),
            int(tree.children_right[place]),
            int(model.classes_[shares[place].argmax()]),
            float(tree.n_node_samples[place] / len(rows)),
            float(shares[place].max()),
        )
        for place in range(tree.node_count)
    )
    leaves = model.apply(np.nan_to_num(audited.features).reshape(-1, len(audited.names)))
    return Rules(nodes, cuts, len(rows), audited.labels(cuts), leaves.reshape(audited.change.shape).astype(np.int8))


class Logistic:
    """A multinomial logistic model of the labels. Masking sets a player's standardised features to zero."""

    def __init__(self, agent: Agent, training: Cases, audited: Cases, later: Mask) -> None:
        rows, labels, cuts = training.for_learning()
        centre, deviation, players = rows.mean(axis=0), rows.std(axis=0) + 1e-9, players_of(agent)
        self._features, self._labels = (audited.features - centre) / deviation, audited.labels(cuts)
        self._labels[~later] = -1
        names = (name.removesuffix(RELATIVE) for name in training.names)
        self._owners = [players.index(name if name in players else HOLDINGS) for name in names]
        self._model = LogisticRegression(max_iter=500, tol=1e-3) if labels.min() < labels.max() else None
        if self._model:
            self._model.fit((rows - centre) / deviation, labels)

    def hits(self, rows: Ints, effects: Floats) -> Floats:
        """(days, maskings, counts) for the (days, Q, N) bars of some of the audited days."""
        rng, players = np.random.default_rng(0), effects.shape[1]
        hits = np.full((len(rows), len(MASKINGS), len(masking.mask_counts(players))), np.nan)
        for position, (row, bars) in enumerate(zip(rows, effects, strict=True)):
            columns = np.flatnonzero(np.isfinite(bars[0]) & (self._labels[row] >= 0))
            if self._model and len(columns):
                masked = masking.masks(bars[:, columns].T, rng)[..., self._owners]
                seen = self._features[row, columns, None, None] * ~masked
                guesses = self._model.predict(seen.reshape(-1, seen.shape[-1])).reshape(seen.shape[:-1])
                hits[position] = (guesses == self._labels[row, columns, None, None]).mean(axis=0)
        return hits
