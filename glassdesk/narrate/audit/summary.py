"""An audit's figures as plain data. `docs/audit.md` describes the fields."""

from dataclasses import asdict
from typing import Any

import numpy as np

from glassdesk.narrate.audit.controller import verdict
from glassdesk.narrate.audit.lens import Lens
from glassdesk.narrate.audit.rules import conditions
from glassdesk.records.arrays import Mask
from glassdesk.records.audit import LABELS, Audit, Findings, Rules, areas, defined, mean
from glassdesk.records.explanation import SHAPLEY
from glassdesk.records.session import Session
from glassdesk.records.track import from_close_before


def summarise(session: Session, audit: Audit) -> dict[str, Any]:
    lens = Lens(session, {audit.agent: audit}, audit.agent, audit.last, "")
    fidelity, record = audit.ticker_rules.scores(audit.later), audit.track_record
    twin, own = record.all_actor, session.tracks[audit.agent].value[from_close_before(audit.days)]
    return {
        **_trust(audit.methods[SHAPLEY]),
        "surrogate_fidelity": fidelity["tree"],
        "majority_baseline": fidelity["majority"],
        "yesterday_baseline": fidelity["yesterday"],
        "days": len(audit.days),
        "sampled_days": len(audit.sample),
        "in_sample": session.card.agent(audit.agent).is_in_sample(session.date_of(audit.first)),
        "methods": {name: _method(lens, findings) for name, findings in audit.methods.items()},
        "agreement": {
            name: dict(zip(audit.methods, map(defined, row), strict=True))
            for name, row in zip(audit.methods, audit.agreement, strict=True)
        },
        "slope_agreement": audit.slope_agreement,
        "rules": _rules(lens, audit.ticker_rules),
        "portfolio_rules": _rules(lens, audit.portfolio_rules),
        "profit": audit.profit,
        "account": audit.account,
        "track_record": {
            "calls": len(record.predicted),
            "rank_correlation": record.correlation and asdict(record.correlation),
            "switches": record.switch_count,
            "predicted_gain": record.promised,
            "realised_gain": record.switches and asdict(record.switches),
            "verdict": verdict(record),
            "return": float(own[-1] / own[0] - 1),
            "all_actor_return": None if twin is None else float(twin[-1] / twin[0] - 1),
        },
    }


def _trust(findings: Findings, sampled: Mask | slice = slice(None)) -> dict[str, float | None]:
    ris = findings.ris[sampled]
    return areas(findings.policy_curves(sampled)) | {"ris": defined(np.median(ris)), "ris_max": defined(ris.max())}


def _method(lens: Lens, findings: Findings) -> dict[str, Any]:
    sizes, explained = np.abs(findings.effects), dict(lens.regimes(findings.days))
    return _trust(findings) | {
        "days": len(findings.days),
        "importance": dict(zip(lens.audit.players, map(defined, mean(sizes[..., :-1], (0, 2))), strict=True)),
        "preference_importance": dict(zip(lens.audit.players, map(defined, mean(sizes[..., -1], 0)), strict=True)),
        "residual_share": findings.leftover,
        "zero_share": findings.zero_share,
        "on_surrogate": areas(findings.surrogate_curves()) | {"accuracy": defined(findings.surrogate_curves()[0, 0])},
        "by_regime": {
            name: _trust(findings, days) | {"on_surrogate": areas(findings.surrogate_curves(explained[name]))}
            for name, days in lens.regimes(lens.audit.sample)
        },
        "regression": findings.regression and asdict(findings.regression),
    }


def _rules(lens: Lens, rules: Rules) -> dict[str, Any]:
    later = lens.audit.later
    return {
        "cuts": rules.cuts,
        "fidelity": rules.scores(later),
        "by_regime": {name: rules.scores(later & days) for name, days in lens.regimes(np.array(lens.audit.days))},
        "leaves": [
            {"if": conditions(rules, place, True), "then": LABELS[node.label], "share": node.share}
            for place, node in enumerate(rules.nodes)
            if node.feature is None
        ],
    }
