"""Scoring the writers over a sample of a session's decisions."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from statistics import fmean
from typing import Any

import numpy as np

from glassdesk.desk.explaining import Explainer
from glassdesk.desk.narrating import Narrator
from glassdesk.narrate.evaluation import METRICS, Record, score
from glassdesk.records.explanation import AUDIENCES, BUILT_IN, Question
from glassdesk.records.features import MARKET_REGIME, REGIMES
from glassdesk.records.progress import Report
from glassdesk.records.session import Session
from glassdesk.records.telling import FAILED, Request

__all__ = ["METRICS", "evaluate", "sample_requests"]


def sample_requests(session: Session, decisions: int, modes: Sequence[str]) -> list[Request]:
    """Each agent and market regime gives a decision in turn. Every third is about the preference."""
    session.card.check_trading("The evaluation")
    rng, regimes = np.random.default_rng(0), session.features.market[MARKET_REGIME]
    strata = [
        [(agent.name, day) for day in rng.permutation(np.flatnonzero(regimes == code)).tolist()]
        for code in REGIMES
        for agent in session.card.agents
    ]
    chosen = [decision for turn in zip_longest(*strata) for decision in turn if decision][:decisions]
    on_preference = rng.permutation(len(chosen)) % 3 == 0
    questions = [
        Question(agent, day, None if whole else session.card.tickers[session.ranked(agent, day)[0]])
        for (agent, day), whole in zip(chosen, on_preference, strict=True)
    ]
    return [Request(question, audience, mode) for question in questions for audience in AUDIENCES for mode in modes]


def evaluate(
    explainer: Explainer, narrator: Narrator, requests: Sequence[Request], report: Report
) -> list[dict[str, Any]]:
    """A row of mean scores per writer, audience, mode and stage. After the check, a failed text is the built-in one."""

    def texts(request: Request) -> dict[tuple[str, str], dict[str, float | None]]:
        question, briefer = request.question, narrator.briefer
        claims = briefer.brief(request).claims if narrator.model else briefer.own_claims(request)
        regime = REGIMES[explainer.session.features.market[MARKET_REGIME][question.day]]
        record = Record(explainer.facts(question), regime, claims)
        scores = {(BUILT_IN, "shown"): score(record, narrator.built_in(request).text)}
        if narrator.model:
            writer, told = f"{narrator.model.provider}/{narrator.model.name}", narrator.tell(request)
            scores[writer, "unchecked"] = score(record, narrator.first_draft(request))
            scores[writer, "shown"] = score(record, told.text) | {"passed": float(told.check != FAILED)}
        return scores

    groups = defaultdict(list)
    for request, found in zip(requests, narrator.for_each(requests, texts, report), strict=True):
        for (writer, stage), scores in found.items():
            groups[writer, request.audience, request.mode, stage].append(scores)
    return [
        dict(zip(("writer", "audience", "mode", "stage"), key, strict=True))
        | {"texts": len(group)}
        | {name: _mean([scores.get(name) for scores in group]) for name in ("passed", *METRICS)}
        for key, group in sorted(groups.items(), key=lambda item: (item[0][0] != BUILT_IN, item[0][1] != "novice"))
    ]


def _mean(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
