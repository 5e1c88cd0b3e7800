"""The built-in note for an analyst: the same story, with the numbers."""

from glassdesk.formats import count, listed, number, percent, shares, signed
from glassdesk.narrate.claims import DECISION, ORDERS, PROPOSAL, Claim, claims_of, decision_claims
from glassdesk.narrate.facts import Facts, Move
from glassdesk.narrate.vocabulary import in_sentence, spell, term
from glassdesk.records.explanation import Bar, is_conditional
from glassdesk.records.orders import REASONS
from glassdesk.records.track import ADOPTING, Action


def claims(facts: Facts) -> list[Claim]:
    if facts.frozen:
        frozen = "The policy is frozen: the output has stopped following the inputs, so no driver is named."
        reasons = [Claim("caveat", frozen, required=True)]
    else:
        reasons = _ticker(facts, facts.subject) if facts.subject else preference_reasons(facts)
        reasons += quality_claims(facts) + _reward(facts)
    return [
        *decision_claims(_decision(facts), facts.controller_decided),
        *reasons,
        *claims_of(ORDERS, _orders(facts)),
        *claims_of("shortfall", _shortfalls(facts)),
        *claims_of("caveat", ["This day is in-sample."] * facts.in_sample, required=True),
    ]


def _decision(facts: Facts) -> list[str]:
    agent, margin = facts.agent, f"{number(abs(facts.preference), 2)} bp"
    if 0 < abs(facts.preference) < 0.005:
        margin = "under 0.01 bp"
    hurdle = f"{number(facts.cost, 2)} bp to trade" + (f" and η of {number(facts.eta, 2)} bp" if facts.eta else "")
    parts = f"It values the proposal at {signed(facts.gain, 2)} bp over its holdings, against {hurdle}."
    if facts.lazy:
        extra = f"{signed(facts.cost, 2)} bp more in fees and η of {number(facts.eta, 2)} bp"
        parts = f"It values the proposal at {signed(facts.gain, 2)} bp over the static mix, against {extra}."
    elif facts.gain == facts.cost == 0:
        parts = "The proposal would trade nothing."
    overruled = f"The controller alone would {'stay' if facts.preference >= 0 else 'switch'}, by {margin}."
    match facts.action:
        case Action.STOP if facts.advising:
            effect = "forces it to sell" if facts.moves else "keeps it from buying"
            return [f"{agent}'s stop {effect}: its risk indicator has reached the limit."]
        case Action.STAY | Action.SWITCH if facts.advising:
            filled = sum(not order.fell_short for order in facts.fills)
            sent = f"{agent} sends {count(len(facts.fills), 'order')} at today's close, with {filled} filled as asked."
            return [sent, f"Its controller advises a {facts.action.name.lower()}, by {margin}.", parts]
        case Action.STOP:
            effect = f"forces {agent} to sell" if facts.moves else f"keeps {agent} from buying"
            return [
                f"The turbulence stop {effect}: a broad move put turbulence at {int(facts.turbulence)}/100.",
                overruled,
            ]
        case Action.RESUME:
            return [f"The stop has lifted, so {agent} adopts its proposal by rule.", overruled]
        case Action.RETRY:
            return [f"An earlier order found no price, so {agent} adopts its proposal by rule.", overruled]
        case Action.OPEN:
            return [f"{agent} opens in cash, so it adopts its proposal by rule.", overruled]
        case Action.ALWAYS:
            return [f"{agent} is an all-actor, so it adopts its proposal by rule.", overruled]
        case Action.STAY if facts.lazy:
            return [f"{agent} stays with the static mix, by a margin of {margin}.", parts]
        case Action.SWITCH:
            after = f" after {count(facts.days_held, 'day')}" if facts.days_held else ""
            return [f"{agent} switches{after}, by a margin of {margin}.", parts]
    return [f"{agent} stays, by a margin of {margin}.", parts]


def _ticker(facts: Facts, subject: Move) -> list[Claim]:
    found, ticker = facts.attribution, subject.ticker
    if not found.bars:
        why = "is not one of the agent's tickers, " * facts.advising + "has no bar, or is still warming up"
        why = "is delisted" if facts.delisted else why
        return [Claim(PROPOSAL, f"{ticker} is masked today, as the ticker {why}.", required=True)]
    if facts.advising:
        sentence = f"It asks for {signed(found.output)} shares of {ticker}, from {signed(found.base_value)}"
    else:
        held, wanted = percent(subject.held, 2), percent(subject.wanted, 2)
        sentence = f"It holds {held} in {ticker} and wants {wanted}, from {number(found.base_value, 2)}%"
    causes = (ORDERS,) * (facts.action in ADOPTING)
    proposal = Claim(PROPOSAL, f"{sentence} {reference_of(facts)}.", explains=causes, required=True)
    return [proposal, *driver_claims(facts, "shares" if facts.advising else "points", ("adds", "takes off"))]


def preference_reasons(facts: Facts) -> list[Claim]:
    output, base = (signed(value, 2) for value in (facts.attribution.output, facts.attribution.base_value))
    unit = "points" if facts.standing else "bp"
    sentence = f"The preference is {output} {unit}, from {base} {unit} {reference_of(facts)}."
    return [
        Claim("verdict", sentence, explains=(DECISION,) * facts.controller_decided),
        *driver_claims(facts, unit, ("pushes toward staying by", "pushes toward switching by")),
    ]


def reference_of(facts: Facts) -> str:
    if facts.standing:
        return "at the last switch" if facts.reference_date else "in a typical training year"
    return f"at the last switch, on {facts.reference_date}" if facts.reference_date else "on a typical training day"


def driver_claims(facts: Facts, unit: str, verbs: tuple[str, str]) -> list[Claim]:
    bars = sorted(facts.drivers(1) + facts.drivers(-1), key=lambda bar: -abs(bar.value))
    whose = f"for {facts.subject.ticker}" if facts.subject else "of the preference"
    if facts.attribution.has_no_gradient:
        return [Claim("driver", "The gradient is zero, so this method names no driver.", required=True)]
    if not bars:
        return [Claim("driver", f"No input is a clear driver {whose}.", required=True)]
    main = (facts.drivers(facts.direction) or bars)[0]
    # Where no other bar stands clear of the noise, the next largest is still given, with its error.
    others = [bar for bar in (*bars, *facts.attribution.bars) if bar is not main and round(bar.value, 2)][:1]
    roles, found = ["The main driver", "A second driver"], []
    if others and abs(others[0].value) > abs(main.value):
        roles = [f"The main {'upward' if bar.value > 0 else 'downward'} driver" for bar in (main, *others)]
    for bar, role in zip([main, *others], roles, strict=False):
        size = number(abs(bar.value), 2) + f" ± {number(bar.error, 2)}" * bool(bar.error)
        rest = f"is {_named(facts, bar, compared=bar is main)}, which {verbs[bar.value < 0]} {size} {unit}"
        found.append(
            Claim("driver", f"{role} {rest}.", f"{role} {whose} {rest}", bar.feature, facts.explained_by(bar), True)
        )
    return found


def quality_claims(facts: Facts) -> list[Claim]:
    found, caveats = facts.attribution, []
    if found.residual:
        caveats.append(f"This method leaves {signed(found.residual, 2)} unexplained.")
    if disputed := found.disagreements:
        bar, name = disputed[0], in_sentence(term(disputed[0].feature).technical)
        change = f"from {signed(bar.ordinary or 0, 2)} to {signed(bar.value, 2)}"
        caveats.append(f"Allowing for how inputs move together takes {name} {change}.")
    elif found.bars and is_conditional(facts.method):
        caveats.append("The conditional values are close to the plain ones.")
    trust = []
    if found.trust is not None:
        trust.append(f"The bars match {percent(found.trust, 0)} of what masking does.")
    if found.leaders_move is not None and found.others_move is not None:
        moves = number(found.leaders_move, 2), number(found.others_move, 2)
        trust.append("Masking the top two bars moves the output by {}, and the rest by {}.".format(*moves))
    return (
        claims_of("caveat", caveats, required=True)
        + claims_of("trust", trust[:1], (), True)
        + claims_of("trust", trust[1:])
    )


def _reward(facts: Facts) -> list[Claim]:
    if not (driver := facts.reward):
        return []
    earned = f"{driver.motif} tilt of {driver.since} has since earned {signed(driver.earned)} bp"
    return [Claim("reward", f"Its {earned}, the largest such effect.", required=True)]


def _named(facts: Facts, bar: Bar, compared: bool = False) -> str:
    name = in_sentence(term(bar.feature).technical)
    now, then = (spell(bar, reading, not facts.subject) for reading in (bar.reading, bar.reference_reading))
    if compared and then not in (now, ""):
        now += f", {'then' if facts.reference_date else 'typically'} {then.removeprefix('avg ')}"
    return f"{name} ({now})" if now else name


def _orders(facts: Facts) -> list[str]:
    stuck = [f"{count(len(facts.stranded), 'holding')} without a price cannot be sold."] if facts.stranded else []
    if facts.advising or not facts.moves:
        return ["Every order rounds to nothing."] if facts.action in ADOPTING and not facts.advising else stuck
    buys = sum(move.shares > 0 for move in facts.moves)
    sides = listed([count(total, side) for total, side in ((buys, "buy"), (len(facts.moves) - buys, "sell")) if total])
    lead = facts.moves[0]
    largest = f"{lead.ticker} ({'buy' if lead.shares > 0 else 'sell'} about {shares(lead.shares)})"
    return [f"It sends {sides} for {facts.fill_time}, {'led by' if len(facts.moves) > 1 else 'in'} {largest}.", *stuck]


def _shortfalls(facts: Facts) -> list[str]:
    if not facts.shortfalls:
        return []
    order, others = facts.shortfalls[0], len(facts.shortfalls) - 1
    side = "buy" if order.requested > 0 else "sell"
    filled = f"{order.ticker} {side} filled {shares(order.filled)} of {shares(order.requested)}"
    rest = f", and {count(others, 'other order')} fell short" if others else ""
    return [f"Today's {filled} ({REASONS[order.result]}){rest}."]
