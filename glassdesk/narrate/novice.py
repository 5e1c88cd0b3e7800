"""The built-in note for a newcomer: short sentences, the main reason first, no jargon."""

from glassdesk.formats import count, listed, percent, shares
from glassdesk.narrate.facts import Facts, Move
from glassdesk.narrate.vocabulary import term
from glassdesk.records.explanation import OTHER_STOCKS, Bar
from glassdesk.records.orders import Result
from glassdesk.records.session import Action

CLOSE_CALL_BP = 0.25

_MASKED = "has no price today or too short a record"
_SAFETY_RULE = "A safety rule made this call, not the agent."
_NO_GRADIENT = "No small change would move it, so this method finds no cause."
_SHORTFALLS = {
    Result.NO_PRICE: "the stock did not trade",
    Result.SHORT_OF_CASH: "the cash ran out",
    Result.SHORT_OF_SHARES: "it did not own enough",
    Result.FEE_TOO_HIGH: "the fee was more than the sale would raise",
}


def write(facts: Facts) -> str:
    if facts.frozen:
        reasons = [
            "It is stuck: it asks for much the same thing whatever prices do, so there is no real reason to give."
        ]
    else:
        reasons = _ticker(facts, facts.subject) if facts.subject else _preference(facts)
        found = facts.attribution
        if abs(found.residual) > 0.25 * sum(abs(bar.value) for bar in found.bars) and not found.has_no_gradient:
            reasons.append("This method leaves much of it unexplained.")
    decision = _advised(facts) if facts.advising else _decision(facts)
    sentences = [*decision, *reasons, *_orders(facts), *_shortfalls(facts)]
    if facts.in_sample:
        sentences.append("This day is no fair test, as it comes before the agent's training ended.")
    return " ".join(sentences)


def _decision(facts: Facts) -> list[str]:
    agent, in_cash = facts.agent, facts.invested == 0
    match facts.action:
        case Action.STOP:
            forced = "must sell" if facts.moves else "may not buy"
            return [f"{agent} {forced} today because a shock hit its market.", _SAFETY_RULE]
        case Action.RESUME:
            return [f"The safety rule has lifted, which sends {agent} back to its own plan."]
        case Action.RETRY:
            return [f"{agent} goes back to its plan today.", "By rule, it tries again after an order found no price."]
        case Action.OPEN:
            return [f"{agent} starts today, and by rule a new account takes up its first plan."]
        case Action.SWITCH:
            first = f"{agent} puts its cash to work today." if in_cash else f"{agent} switches to a new mix today."
            return [
                first,
                f"It rates the change as {'only just ' if _close(facts) else ''}worth the cost of trading.",
            ]
    first = f"{agent} stays in cash today." if in_cash else f"{agent} keeps what it holds today."
    if facts.cost == 0 and facts.gain == 0:
        return [first, "That is as near as it can get to the mix it wants."]
    if facts.gain <= 0:
        return [first, "It has a new mix in mind, but does not rate it any better."]
    if facts.gain <= facts.cost:
        return [
            first,
            f"It rates a new mix as better, but not {'quite ' if _close(facts) else ''}by enough to cover the fees.",
        ]
    return [first, "It rates a new mix as worth the fees, but not by the margin it needs to act."]


def _advised(facts: Facts) -> list[str]:
    agent, asked, done = facts.agent, len(facts.fills), sum(bool(order.filled) for order in facts.fills)
    if facts.action == Action.STOP:
        forced = "must sell" if asked else "may not buy"
        return [f"{agent} {forced} today because market stress passed its limit.", _SAFETY_RULE]
    if not asked:
        return [f"{agent} asks for no trades today."]
    first = f"{agent} asks for {count(asked, 'trade')} today" + (
        f", and makes {done or 'none'}." if done < asked else "."
    )
    if not done:
        return [first]
    worth = "worth" if facts.preference < 0 else "not worth"
    return [first, f"A second opinion, which it never heeds, rates the change as {worth} making."]


def _close(facts: Facts) -> bool:
    return abs(facts.preference) < CLOSE_CALL_BP


def _ticker(facts: Facts, subject: Move) -> list[str]:
    if not facts.attribution.bars:
        return [f"It has no view on {subject.ticker}, which {'it cannot trade today' if facts.advising else _MASKED}."]
    sentence, differs = (_order_wanted if facts.advising else _weight_wanted)(facts, subject)
    return [sentence, *_reasons(facts)] if differs else [sentence]


def _weight_wanted(facts: Facts, subject: Move) -> tuple[str, bool]:
    wanted, base = percent(subject.wanted), percent(facts.attribution.base_value / 100)
    plan = f"nothing in {subject.ticker}" if subject.wanted == 0 else f"{wanted} of its money in {subject.ticker}"
    opening = f"It wants {plan}" if facts.action not in (Action.STAY, Action.STOP) else f"Its plan would put {plan}"
    if wanted == base:
        return f"{opening}, {'as at its last switch' if facts.reference_date else 'its usual amount'}.", False
    if facts.reference_date:
        return f"{opening}, {'up' if facts.shift > 0 else 'down'} from {base} at its last switch.", True
    return f"{opening}, {'more' if facts.shift > 0 else 'less'} than its usual {base}.", True


def _order_wanted(facts: Facts, subject: Move) -> tuple[str, bool]:
    now, then = (
        f"{'buy' if amount > 0 else 'sell'} {abs(int(amount)):,}" if int(amount) else "trade no"
        for amount in (facts.attribution.output, facts.attribution.base_value)
    )
    opening = f"It wants to {now} {subject.ticker} {'share' if now.endswith(' 1') else 'shares'}"
    if now == then:
        return f"{opening}, as {f'on {facts.reference_date}' if facts.reference_date else 'usual'}.", False
    before = f"on {facts.reference_date} it wanted to" if facts.reference_date else "it would usually"
    return f"{opening}, where {before} {then.replace(' no', ' none')}.", True


def _reasons(facts: Facts) -> list[str]:
    reasons, against = facts.drivers(facts.shift), facts.drivers(-facts.shift)
    if facts.attribution.has_no_gradient:
        return [_NO_GRADIENT]
    if not reasons:
        return ["No single cause stands out."]
    sentences = [f"That is mainly {_because(facts, reasons[0])}."]
    if against and (len(reasons) == 1 or abs(against[0].value) > abs(reasons[1].value)):
        sentences.append(_despite(facts, against[0]))
    elif len(reasons) > 1:
        sentences.append(f"It is also partly {_because(facts, reasons[1])}.")
    return sentences


def _because(facts: Facts, bar: Bar) -> str:
    clause = _clause(facts, bar)
    return f"because {clause}" if clause else f"because of {term(bar.feature).topic}"


def _despite(facts: Facts, bar: Bar) -> str:
    clause = _clause(facts, bar)
    return f"Against that, {clause}." if clause else f"Against that stands {term(bar.feature).topic}."


def _clause(facts: Facts, bar: Bar) -> str | None:
    """How the value differs from the reference's, where the bars show a difference too."""
    entry, now, then = term(bar.feature), bar.reading, bar.reference_reading
    than = f"than {'back then' if facts.reference_date else 'usual'}"
    if bar.feature == OTHER_STOCKS and not facts.advising:  # They can only matter by drawing more or less money.
        return f"it likes the other stocks {'less' if bar.value > 0 else 'more'} {than}"
    if not entry.higher or now is None or then is None or entry.spell(now) == entry.spell(then):
        return None
    return f"{entry.higher if now > then else entry.lower} {than}"


def _preference(facts: Facts) -> list[str]:
    staying = facts.preference >= 0
    chosen, other = ("staying", "switching") if staying else ("switching", "staying")
    compared = "Since its last switch" if facts.reference_date else "Next to a usual day"
    toward, away = facts.drivers(facts.direction), facts.drivers(-facts.direction)
    sentences = []
    if facts.action not in (Action.STAY, Action.SWITCH):
        sentences.append(f"Without the rule, the call would be for {chosen}.")
    if facts.attribution.has_no_gradient:
        sentences.append(_NO_GRADIENT)
    elif toward:
        sentences.append(f"{compared}, the main push toward {chosen} comes from {_pattern(toward[0])}.")
        if away:
            sentences.append(f"The main pull toward {other} comes from {_pattern(away[0])}.")
    elif away:
        sentences.append(f"{compared}, the case for {other} is stronger, mainly due to {_pattern(away[0])}.")
    else:
        sentences.append(f"{compared}, nothing much has moved the call.")
    return sentences


def _pattern(bar: Bar) -> str:
    entry = term(bar.feature)
    return entry.pattern or entry.topic


def _orders(facts: Facts) -> list[str]:
    if facts.action == Action.STOP:
        stuck = [f"It cannot sell {_some(list(facts.stranded))} without a price."] if facts.stranded else []
        return [f"The sale is set for {facts.fill_time}."] * (bool(facts.moves) and not facts.advising) + stuck
    if facts.advising or facts.action == Action.STAY:
        return []
    if not facts.moves:
        return ["No change is big enough to trade."]
    if (subject := facts.subject) and subject.shares:
        side, holds = "buy" if subject.shares > 0 else "sell", percent(subject.held) if subject.held else "none"
        # The reasons compare with the reference, but the order follows from what is held.
        contrary = subject.shares * facts.shift < 0 and subject.held
        state = (
            f"But it holds even {'less' if subject.shares > 0 else 'more'}, {holds}"
            if contrary
            else f"It holds {holds} now"
        )
        amount = f"{shares(subject.shares)} {'share' if abs(subject.shares) == 1 else 'shares'}"
        return [f"{state}, so it is set to {side} about {amount} at {facts.fill_time}."]
    sides = [
        f"{verb} {_some([move.ticker for move in facts.moves if move.shares * sign > 0])}"
        for verb, sign in (("buy", 1), ("sell", -1))
        if any(move.shares * sign > 0 for move in facts.moves)
    ]
    return [f"At {facts.fill_time} it is set to {', and to '.join(sides)}."]


def _some(tickers: list[str]) -> str:
    return listed(tickers if len(tickers) <= 3 else [*tickers[:2], f"{len(tickers) - 2} more"])


def _shortfalls(facts: Facts) -> list[str]:
    if not facts.shortfalls:
        return []
    order, others = facts.shortfalls[0], len(facts.shortfalls) - 1
    if order.filled:
        done = f"{'bought' if order.filled > 0 else 'sold'} only {shares(order.filled)} of {shares(order.requested)}"
        sentences = [f"Today it {done} {order.ticker} shares because {_SHORTFALLS[order.result]}."]
    else:
        side = "buy" if order.requested > 0 else "sell"
        sentences = [f"Today it could not {side} {order.ticker} because {_SHORTFALLS[order.result]}."]
    if others:
        sentences.append(f"{'One more order' if others == 1 else f'Another {others} orders'} fell short too.")
    return sentences
