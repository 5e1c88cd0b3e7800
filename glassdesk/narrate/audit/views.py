"""The views of an audit, in order."""

from collections.abc import Callable

from glassdesk.narrate.audit import controller, decisions, drivers, money, rules, trust
from glassdesk.narrate.audit.lens import Lens
from glassdesk.records.views import View

LAYERS: dict[str, dict[str, Callable[[Lens], View]]] = {
    "Drivers": {
        "importance": drivers.overall,
        "rolling": drivers.rolling,
        "regimes": drivers.by_regime,
        "checkpoints": drivers.by_checkpoint,
        "agents": drivers.by_agent,
        "agreement": drivers.agreement,
        "decisions": decisions.decision_plot,
        "dependence": decisions.dependence_plot,
    },
    "Trust": {
        "masking": trust.on_policy,
        "surrogate": trust.on_surrogate,
        "trust-by-method": trust.by_method,
        "trust-by-regime": trust.by_regime,
    },
    "Rules": {"tree": rules.ticker_tree, "portfolio-tree": rules.portfolio_tree, "fidelity": rules.fidelity},
    "Money": {"account": money.account, "regression": money.regression},
    "Controller": {"gains": controller.gains, "all-actor": controller.all_actor},
}
VIEWS = {name: view for layer in LAYERS.values() for name, view in layer.items()}
