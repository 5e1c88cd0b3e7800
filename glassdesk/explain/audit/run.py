"""One agent's whole audit."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations, count

import numpy as np
from scipy.stats import kendalltau

from glassdesk.engine.agent import Agent
from glassdesk.engine.ledger import ledger
from glassdesk.engine.market import Market
from glassdesk.errors import GlassdeskError
from glassdesk.explain.attribution import Scene
from glassdesk.explain.audit import daily, earnings, sampled, surrogates
from glassdesk.explain.audit.track_record import track_record
from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.audit import Audit, Findings, defined, mean
from glassdesk.records.explanation import SHAPLEY
from glassdesk.records.progress import Progress, Report
from glassdesk.records.session import Session

CHECKPOINT_DAYS = 8
TRIAL_WORK = 5
"""About how many days' Shapley values take as long as one trial, for the progress bar."""


class Auditor:
    def __init__(
        self, agent: Agent, session: Session, days: range, motif_of: Callable[[str], str], report: Report
    ) -> None:
        self._agent, self._session, self._days, self._report = agent, session, days, report
        self._track, self._players = session.tracks[agent.card.name], daily.players_of(agent)
        self._motifs = [motif_of(player) for player in self._players]
        self._sample = sampled.sample_days(agent, session, days)
        if not len(self._sample):
            raise GlassdeskError(f"{agent.card.name} had no say in any ticker on these days. Choose other dates.")
        later = np.array([not agent.card.is_in_sample(session.date_of(day)) for day in days])
        self._later = later | ~later.any()
        self._training = surrogates.training_cases(Scene.of(agent, session, self._sample[-1]))
        self._audited = surrogates.session_cases(agent, session, days)
        self._logistic = surrogates.Logistic(agent, self._training, self._audited, self._later)

    def audit(self, market: Market, methods: Sequence[str]) -> Audit:
        """`methods` starts with Shapley values, which are worked out for every day."""
        agent, session, days, track = self._agent, self._session, self._days, self._track
        needed = range(max(days.start - earnings.EARLIER_DAYS, 0), days.stop)
        total = len(needed) + TRIAL_WORK * len(self._sample) * len(methods)
        each = daily.every_day(agent, session, needed, self._ticker(0, 1, total, "Shapley values"))
        tick = self._ticker(len(needed), TRIAL_WORK, total, "gradients and masking")
        trials = sampled.try_methods(agent, session, self._sample, methods, tick)
        found = {method: self._findings(trials[method]) for method in methods if method != SHAPLEY}
        found = {SHAPLEY: self._findings(trials[SHAPLEY], each.explained[-len(days) :]), **found}
        advising = agent.card.flat is not None
        books, weights = ledger(track, market.quotes, advising), dict(zip(needed, each.weights, strict=True))
        few = self._sample[:: -(-len(self._sample) // CHECKPOINT_DAYS)].tolist()
        return Audit(
            agent.card.name,
            days[0],
            days[-1],
            self._players,
            self._sample,
            self._later,
            found,
            *self._agreement(found),
            daily.across_checkpoints(agent, session, few),
            surrogates.fit_rules(self._training, self._audited),
            surrogates.fit_rules(self._training.as_portfolio(), self._audited.as_portfolio()),
            round(track.profit(days), 2),
            earnings.exact_account(track, books, days, weights, self._motifs, advising),
            track_record(agent, market, session.card.terms, track, days),
        )

    def extended(self, audit: Audit, method: str) -> Audit:
        tick = self._ticker(0, 1, len(self._sample), method)
        [trials] = sampled.try_methods(self._agent, self._session, self._sample, [method], tick).values()
        found = audit.methods | {method: self._findings(trials)}
        agreement, slope_agreement = self._agreement(found)
        return replace(audit, methods=found, agreement=agreement, slope_agreement=slope_agreement)

    def _ticker(self, start: int, step: int, total: int, note: str) -> Callable[[], None]:
        done = count(start, step)
        return lambda: self._report(Progress(self._agent.card.name, next(done), total, note))

    def _findings(self, trials: list[sampled.Trial], every_day: Floats | None = None) -> Findings:
        explained, outputs = (np.array([getattr(t, part) for t in trials]) for part in ("explained", "outputs"))
        sizes = np.abs(explained[:, :-1, :-1]).sum(axis=1)
        leftover = np.nansum(np.abs(outputs - explained.sum(axis=1))[:, :-1]) / (np.nansum(sizes) or np.nan)
        days, table = (self._sample, explained) if every_day is None else (np.array(self._days), every_day)
        effects = table[:, :-1].astype(np.float32)
        return Findings(
            days,
            effects,
            table[:, -1].astype(np.float32),
            None if trials[0].inputs is None else np.array([trial.inputs for trial in trials], np.float32),
            defined(leftover),
            float((sizes < 1e-9).sum() / np.isfinite(sizes).sum()),
            np.array([trial.changes for trial in trials]),
            self._logistic.hits(days - self._days.start, effects[..., :-1]),
            np.array([trial.ris for trial in trials]),
            earnings.regress(self._track, self._days, days, effects[..., :-1], self._motifs),
        )

    def _agreement(self, found: dict[str, Findings]) -> tuple[Floats, float | None]:
        def sampled_bars(findings: Findings) -> Floats:
            rows: Ints = np.searchsorted(findings.days, self._sample)
            return np.abs(findings.effects[rows, :, :-1]).swapaxes(1, 2).reshape(-1, len(self._players))

        bars, agreement = [sampled_bars(findings) for findings in found.values()], np.eye(len(found))
        slopes = [[s.value for s in f.regression.slopes.values()] for f in found.values() if f.regression]
        with warnings.catch_warnings(action="ignore"):  # Bars that are all equal have no ranking.
            for first, second in combinations(range(len(found)), 2):
                both = np.isfinite(bars[first] + bars[second]).all(axis=1)
                taus = [kendalltau(*pair).statistic for pair in zip(bars[first][both], bars[second][both], strict=True)]
                agreement[first, second] = agreement[second, first] = mean(np.array(taus))
            return agreement, defined(mean(np.array([kendalltau(*pair).statistic for pair in combinations(slopes, 2)])))
