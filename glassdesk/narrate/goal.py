"""The built-in note for a year on the way to a wealth goal."""

from glassdesk.formats import count, listed, number, percent, signed
from glassdesk.narrate import expert
from glassdesk.narrate.claims import DECISION, PROPOSAL, Claim, claims_of, decision_claims
from glassdesk.narrate.facts import Facts, Move, Standing
from glassdesk.narrate.vocabulary import term
from glassdesk.records.explanation import Bar
from glassdesk.records.goal import RUIN
from glassdesk.records.track import Action


def claims(facts: Facts, is_expert: bool) -> list[Claim]:
    assert facts.standing
    wealth, target = (number(amount, 0) for amount in (facts.standing.wealth, facts.standing.target))
    if facts.standing.wealth < RUIN:
        sentence = f"{facts.agent} has run out of money, and so misses its goal of {target}."
        return [Claim(DECISION, sentence, required=True)]
    if facts.action == Action.END:
        result = "reaches" if facts.standing.wealth >= facts.standing.target else "misses"
        sentence = f"{facts.agent} ends with {wealth}, and so {result} its goal of {target}."
        return [Claim(DECISION, sentence, required=True)]
    if facts.subject:
        reasons = _asset(facts, facts.subject, is_expert)
    else:
        reasons = expert.preference_reasons(facts) if is_expert else preference_reasons(facts)
    unfair = ["This year is no fair test, as the agent learned from it."] * facts.in_sample
    return [
        *decision_claims((_technical if is_expert else _plain)(facts), facts.controller_decided),
        *claims_of("standing", _standing(facts.standing, wealth, target), required=True),
        *reasons,
        *(expert.quality_claims(facts) if is_expert else []),
        *claims_of("caveat", unfair, required=True),
    ]


def _plain(facts: Facts) -> list[str]:
    agent, default = facts.agent, "its fixed mix" if facts.lazy else "its mix"
    if facts.static:
        return [f"{agent} holds the same mix every year."]
    if facts.action == Action.ALWAYS:
        return [f"{agent} picks its mix afresh this year, as it does every year."]
    if facts.action == Action.SWITCH:
        first = f"{agent} picks its own plan over {default}" if facts.lazy else f"{agent} switches to a new mix"
        return [f"{first} this year.", "It rates the gain as big enough to act on."]
    why = "It rates another mix as better, but not by enough to act." if facts.gain > 0 else "It sees no better mix."
    return [f"{agent} {'goes with' if facts.lazy else 'keeps'} {default} this year.", why]


def _technical(facts: Facts) -> list[str]:
    if facts.static:
        return _plain(facts)
    default = "the static mix" if facts.lazy else "the standing mix"
    worth = f"It values the proposal at {signed(facts.gain, 2)} points over {default}"
    if facts.action == Action.ALWAYS:
        return [f"{facts.agent} adopts its proposal every year.", f"{worth}."]
    verb, margin = "stays" if facts.action == Action.STAY else "switches", number(abs(facts.preference), 2)
    return [f"{facts.agent} {verb}, by a margin of {margin} points.", f"{worth}, against η of {number(facts.eta, 2)}."]


def _standing(standing: Standing, wealth: str, target: str) -> list[str]:
    chance = "over 99%" if standing.chance > 99 else "under 1%" if standing.chance < 1 else f"{standing.chance:.0f}%"
    return [
        f"It has {wealth} and aims for {target} in {count(standing.years_left, 'year')}.",
        f"It puts its chance of that at {chance}.",
    ]


def _asset(facts: Facts, subject: Move, is_expert: bool) -> list[Claim]:
    digits = 2 if is_expert else 0
    wanted, base = percent(subject.wanted, digits), percent(facts.attribution.base_value / 100, digits)
    if is_expert:
        sentence = f"It holds {percent(subject.held, 2)} in {subject.ticker} and wants {wanted}, from {base}"
        proposal = Claim(PROPOSAL, f"{sentence} {expert.reference_of(facts)}.", required=True)
        return [proposal, *expert.driver_claims(facts, "points of weight", ("adds", "takes off"))]
    usual = "at its last switch" if facts.reference_date else "in a usual year"
    sentence = f"Its plan has {wanted} in {subject.ticker}, {'as' if wanted == base else f'against {base}'} {usual}."
    side = f"{'more' if facts.shift > 0 else 'less'} {subject.ticker}"
    return [Claim(PROPOSAL, sentence, required=True), *(_signs(facts, side) if wanted != base else [])]


def preference_reasons(facts: Facts) -> list[Claim]:
    if facts.static and not facts.gain:
        return []
    found = _signs(facts, "staying" if facts.preference >= 0 else "switching")
    return found or [Claim("driver", "No input points clearly to that choice.")]


def _signs(facts: Facts, side: str) -> list[Claim]:
    """Conditional values credit whatever tells of the outcome, so an input points to it and need not cause it."""

    def state(bar: Bar) -> str:
        entry, now, then = term(bar.feature), bar.reading, bar.reference_reading
        if now is None or then is None or entry.spell(now) == entry.spell(then):
            return entry.topic
        return f"that {entry.higher if now > then else entry.lower} than {'then' if facts.reference_date else 'usual'}"

    openings = f"What points most to {side} is", f"Another sign for {side} is"
    return [
        Claim("driver", f"{opening} {state(bar)}.", feature=bar.feature, required=opening is openings[0])
        for opening, bar in zip(openings, facts.drivers(facts.direction), strict=False)
    ]


def mix_in_words(assets: tuple[str, ...], mix: list[float]) -> str:
    held = sorted(zip(mix, assets, strict=True), reverse=True)
    return listed([f"{percent(weight, 0)} {asset}" for weight, asset in held[:3] if weight >= 0.005])
