"""The built-in note for an analyst: the same story, with the numbers."""

from glassdesk.formats import count, listed, number, percent, shares, signed
from glassdesk.narrate.facts import Facts, Move
from glassdesk.narrate.vocabulary import in_sentence, spell, term
from glassdesk.records.explanation import METHODS, Bar, is_conditional
from glassdesk.records.orders import REASONS
from glassdesk.records.session import ADOPTING, Action


def write(facts: Facts) -> str:
    if facts.frozen:
        reasons = ["The policy is frozen: its output has stopped following its inputs, so no driver is named."]
    else:
        reasons = _ticker(facts, facts.subject) if facts.subject else _preference(facts)
        reasons += _quality(facts)
    sentences = [*_decision(facts), *reasons, *_orders(facts), *_shortfalls(facts)]
    if facts.in_sample:
        sentences.append("This day is in-sample.")
    return " ".join(sentences)


def _decision(facts: Facts) -> list[str]:
    agent, margin = facts.agent, f"{number(abs(facts.preference), 2)} bp"
    if 0 < abs(facts.preference) < 0.005:
        margin = "under 0.01 bp"
    hurdle = f"{number(facts.cost, 2)} bp to trade" + (f" and η of {number(facts.eta, 2)} bp" if facts.eta else "")
    parts = f"It values the proposal at {signed(facts.gain, 2)} bp over its holdings, against {hurdle}."
    if facts.gain == facts.cost == 0:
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
        case Action.SWITCH:
            after = f" after {count(facts.days_held, 'day')}" if facts.days_held else ""
            return [f"{agent} switches{after}, by a margin of {margin}.", parts]
    return [f"{agent} stays, by a margin of {margin}.", parts]


def _ticker(facts: Facts, subject: Move) -> list[str]:
    if not facts.attribution.bars:
        outside = "is not one of its tickers, " * facts.advising
        return [f"{subject.ticker} is masked today: it {outside}has no bar, or is warming up its indicators."]
    if facts.advising:
        output, base = (signed(amount) for amount in (facts.attribution.output, facts.attribution.base_value))
        asked = (
            f"It proposes {output} shares of {subject.ticker} before rounding; the base is {base} {_reference(facts)}."
        )
        return [asked, *_drivers(facts, "shares", ("adds", "takes off"))]
    base = f"{number(facts.attribution.base_value, 2)}% {_reference(facts)}"
    proposal = f"It proposes {percent(subject.wanted, 2)} in {subject.ticker} and holds {percent(subject.held, 2)}"
    return [f"{proposal}; the base is {base}.", *_drivers(facts, "points", ("adds", "takes off"))]


def _preference(facts: Facts) -> list[str]:
    output, base = (signed(value, 2) for value in (facts.attribution.output, facts.attribution.base_value))
    verbs = "pushes toward staying by", "pushes toward switching by"
    return [
        f"The preference is {output} bp, from {base} bp {_reference(facts)}.",
        *_drivers(facts, "bp", verbs),
    ]


def _reference(facts: Facts) -> str:
    return f"at the last switch, on {facts.reference_date}" if facts.reference_date else "on a typical training day"


def _drivers(facts: Facts, unit: str, verbs: tuple[str, str]) -> list[str]:
    bars = sorted(facts.drivers(1) + facts.drivers(-1), key=lambda bar: -abs(bar.value))
    if facts.attribution.has_no_gradient:
        return ["The gradient is zero, so this method names no driver."]
    if not bars:
        return ["No input moves it by a clear amount."]
    main = (facts.drivers(facts.direction) or bars)[0]
    others = [bar for bar in bars if bar is not main][:2]
    size = number(abs(main.value), 2) + f" ± {number(main.error, 2)}" * bool(main.error) + f" {unit}"
    sentences = [f"The main driver is {_named(facts, main, compared=True)}, which {verbs[main.value < 0]} {size}."]
    if others:
        rest = listed([f"{_named(facts, bar)} at {signed(bar.value, 2)}" for bar in others])
        sentences.append(f"Also at work {'is' if len(others) == 1 else 'are'} {rest}.")
    return sentences


def _quality(facts: Facts) -> list[str]:
    found, sentences = facts.attribution, []
    if found.residual:
        sentences.append(f"{METHODS[facts.method]} leaves {signed(found.residual, 2)} unexplained.")
    if disputed := found.disagreements:
        bar, name = disputed[0], in_sentence(term(disputed[0].feature).technical)
        sentences.append(
            f"Allowing for how inputs move together takes {name} from {signed(bar.ordinary or 0, 2)} to "
            f"{signed(bar.value, 2)}."
        )
    elif found.bars and is_conditional(facts.method):
        sentences.append("These values are close to the ordinary ones.")
    if found.trust is not None:
        sentences.append(f"The bars match {percent(found.trust, 0)} of what masking does.")
    return sentences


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
