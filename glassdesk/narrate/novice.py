"""The built-in note for a newcomer: short sentences, the main reason first, no jargon."""

from glassdesk.formats import count, listed, percent, shares
from glassdesk.narrate.claims import ORDERS, PROPOSAL, Claim, claims_of, decision_claims
from glassdesk.narrate.facts import Facts, Move
from glassdesk.narrate.vocabulary import term
from glassdesk.records.explanation import OTHER_STOCKS, Bar
from glassdesk.records.orders import Result
from glassdesk.records.track import ADOPTING, CHOICES, Action

CLOSE_CALL_BP = 0.25

_MASKED = "has no price today or too short a record"
_SAFETY_RULE = "A safety rule made today's call, not the agent."
_NO_GRADIENT = "No small change would make a difference, so this method finds no cause."
_SHORTFALLS = {
    Result.NO_PRICE: "the stock did not trade",
    Result.SHORT_OF_CASH: "the cash ran out",
    Result.SHORT_OF_SHARES: "it did not own enough",
    Result.FEE_TOO_HIGH: "the fee was more than the sale would raise",
}


def claims(facts: Facts) -> list[Claim]:
    if facts.frozen:
        stuck = "It is stuck: it asks for much the same thing whatever prices do, so there is no real reason to give."
        reasons = [Claim("caveat", stuck, required=True)]
    else:
        reasons = _ticker(facts, facts.subject) if facts.subject else preference_reasons(facts)
        found = facts.attribution
        if abs(found.residual) > 0.25 * sum(abs(bar.value) for bar in found.bars) and not found.has_no_gradient:
            reasons.append(Claim("caveat", "This method leaves a large part unexplained.", required=True))
    is_why = not facts.advising or facts.action == Action.STOP
    decision = decision_claims(_advised(facts) if facts.advising else _decision(facts), is_why)
    unfair = ["This day is no fair test, as the agent's training had not ended by then."] * facts.in_sample
    shortfalls = claims_of("shortfall", _shortfalls(facts))
    return [*decision, *reasons, *_orders(facts), *shortfalls, *claims_of("caveat", unfair, required=True)]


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
        case Action.ALWAYS:
            return [f"{agent} takes up its plan today.", "By rule it does so every day, whatever that costs."]
        case Action.SWITCH if facts.lazy:
            return [f"{agent} picks its own plan over its fixed mix today.", "It rates the plan as better, after fees."]
        case Action.STAY if facts.lazy:
            return [f"{agent} goes with its fixed mix today.", "Its own plan does not beat that by enough."]
        case Action.SWITCH if facts.static:
            return [f"{agent} trades to its fixed mix today.", "It rates that as worth the cost of trading."]
        case Action.STAY if facts.static and facts.cost:
            return [f"{agent} keeps what it holds today.", "It sees too little gain in trading to its fixed mix."]
        case Action.SWITCH:
            first = f"{agent} puts its cash to work today." if in_cash else f"{agent} switches to a new mix today."
            return [
                first,
                f"It rates the change as {'only just ' if _close(facts) else ''}worth the cost of trading.",
            ]
    first = f"{agent} stays in cash today." if in_cash else f"{agent} keeps what it holds today."
    if facts.cost == 0 and facts.gain == 0:
        return [first, "It is already as near as it can get to the mix it wants."]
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
    return [first, f"A second opinion, which the agent never heeds, rates the change as {worth} making."]


def _close(facts: Facts) -> bool:
    return abs(facts.preference) < CLOSE_CALL_BP


def _ticker(facts: Facts, subject: Move) -> list[Claim]:
    if not facts.attribution.bars:
        why = "is delisted" if facts.delisted else "it cannot trade today" if facts.advising else _MASKED
        return [Claim(PROPOSAL, f"It has no view on {subject.ticker}, which {why}.", required=True)]
    sentence, differs = (_order_wanted if facts.advising else _weight_wanted)(facts, subject)
    proposal = Claim(PROPOSAL, sentence, explains=(ORDERS,) * (facts.action in ADOPTING), required=True)
    return [proposal, *_reasons(facts, subject.ticker)] if differs else [proposal]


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


def _reasons(facts: Facts, ticker: str) -> list[Claim]:
    reasons, against = facts.drivers(facts.shift), facts.drivers(-facts.shift)
    if facts.attribution.has_no_gradient:
        return [Claim("driver", _NO_GRADIENT, required=True)]
    if not reasons:
        return [Claim("driver", "No single cause stands out.", f"No single cause stands out for {ticker}")]

    def claim(bar: Bar, opening: str, if_unknown: str, role: str) -> Claim:
        clause, topic = _clause(facts, bar), term(bar.feature).topic
        push = f"{role} toward {'more' if bar.value > 0 else 'less'} {ticker}"
        alone = f"{clause}, which is {push}".replace("the stock's", f"{ticker}'s") if clause else f"{push} is {topic}"
        sentence = f"{opening} {clause}." if clause else f"{if_unknown} {topic}."
        return Claim("driver", sentence, alone, bar.feature, facts.explained_by(bar), bar is reasons[0])

    found = [claim(reasons[0], "That is mainly because", "That is mainly because of", "the main push")]
    if against and (len(reasons) == 1 or abs(against[0].value) > abs(reasons[1].value)):
        found.append(claim(against[0], "Against that,", "Against that stands", "a pull"))
    elif len(reasons) > 1:
        found.append(claim(reasons[1], "It is also partly because", "It is also partly because of", "a smaller push"))
    return found


def _clause(facts: Facts, bar: Bar) -> str | None:
    """How the value differs from the reference's, where the bars show a difference too."""
    entry, now, then = term(bar.feature), bar.reading, bar.reference_reading
    than = f"than {'back then' if facts.reference_date else 'usual'}"
    if bar.feature == OTHER_STOCKS and not facts.advising:  # They can only matter by drawing more or less money.
        return f"it likes the other stocks {'less' if bar.value > 0 else 'more'} {than}"
    if not entry.higher or now is None or then is None or entry.spell(now) == entry.spell(then):
        return None
    return f"{entry.higher if now > then else entry.lower} {than}"


def preference_reasons(facts: Facts) -> list[Claim]:
    def claim(bar: Bar, sentence: str, required: bool = True) -> Claim:
        return Claim("driver", f"{sentence} {_pattern(bar)}.", "", bar.feature, facts.explained_by(bar), required)

    chosen, other = ("staying", "switching") if facts.preference >= 0 else ("switching", "staying")
    compared = "Since its last switch" if facts.reference_date else "Next to a usual day"
    toward, away = facts.drivers(facts.direction), facts.drivers(-facts.direction)
    ruled = facts.action not in CHOICES
    found = claims_of("caveat", [f"Without the rule, the call would be for {chosen}."] * ruled, required=True)
    if facts.attribution.has_no_gradient:
        return [*found, Claim("driver", _NO_GRADIENT, required=True)]
    if toward:
        found.append(claim(toward[0], f"{compared}, the main push toward {chosen} comes from"))
        return found + [claim(bar, f"The main pull toward {other} comes from", False) for bar in away[:1]]
    if away:
        return [*found, claim(away[0], f"{compared}, the case for {other} is stronger, mainly due to")]
    return [*found, Claim("driver", f"{compared}, nothing much has moved the call.")]


def _pattern(bar: Bar) -> str:
    entry = term(bar.feature)
    return entry.pattern or entry.topic


def _orders(facts: Facts) -> list[Claim]:
    subject = facts.subject
    if facts.advising or facts.action not in ADOPTING or not (subject and subject.shares):
        return claims_of(ORDERS, _all_orders(facts))
    side, holds = "buy" if subject.shares > 0 else "sell", percent(subject.held) if subject.held else "none"
    amount = f"{shares(subject.shares)} {'share' if abs(subject.shares) == 1 else 'shares'}"
    order = f"so it is set to {side} about {amount} at {facts.fill_time}"
    # The reasons compare with the reference, but the order follows from what is held.
    contrary = subject.shares * facts.shift < 0 and subject.held
    state = (
        f"But it holds even {'less' if subject.shares > 0 else 'more'}, {holds}"
        if contrary
        else f"It holds {holds} now"
    )
    return [Claim(ORDERS, f"{state}, {order}.", f"It holds {holds} in {subject.ticker} now, {order}")]


def _all_orders(facts: Facts) -> list[str]:
    if facts.action == Action.STOP:
        stuck = [f"It cannot sell {_some(list(facts.stranded))} without a price."] if facts.stranded else []
        return [f"The sale is set for {facts.fill_time}."] * (bool(facts.moves) and not facts.advising) + stuck
    if facts.advising or (facts.action == Action.STAY and not facts.moves):
        return []
    if not facts.moves:
        return ["No change is big enough to trade."]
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
        sentences.append(f"In all, {others + 1} orders fell short today.")
    return sentences
