"""Gathering the claims that a text may make, from all four layers, as they were known on the day."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from glassdesk.desk.explaining import Explainer, nearest_question
from glassdesk.errors import GlassdeskError
from glassdesk.narrate import context, what_if
from glassdesk.narrate.claims import DECISION, Claim, claims_of
from glassdesk.narrate.models.checker import Brief
from glassdesk.narrate.models.privacy import mentioned
from glassdesk.narrate.writer import claims_for
from glassdesk.records.explanation import Question
from glassdesk.records.telling import ANSWER, HINDSIGHT, ZERO_SHOT, Request
from glassdesk.records.what_if import Flip, Outcome

if TYPE_CHECKING:
    from glassdesk.records.audit import Rules

LONGEST_QUESTION, MOST_NAMED = 300, 3
_BEYOND_THE_RECORD = (
    r"\b(should|shall|will|won't|going to|tomorrow|next (week|month|year)"
    r"|predict\w*|forecast\w*|future|recommend\w*|advice|news|earnings)\b"
    r"|\bwhy\b.*\b(yesterday|last (week|month|year)|ago)\b"
)
"""A forecast, advice, what no agent sees, or another day's reasons."""
_TOPICS = {
    "counterfactual": r"what if|flip|chang\w+ (its|the) (mind|call)|would (it take|make|have)",
    "history": r"before|recent|lately|last (time|week|month|switch)|so far|history|past",
    "comparison": r"other agents?|others|compar|agree",
    "trust": r"trust|sure|reliab|confiden",
    DECISION: r"why|reason|explain|stay|switch|hold|keep|buy|sell|bought|sold|trad|order|decid|driv|stop|fee|cost",
}
"""What a question must mention for the built-in writer to answer from each kind of claim."""


class Briefer:
    def __init__(self, explainer: Explainer) -> None:
        self._explainer = explainer
        self._flipped: dict[Question, tuple[Outcome, Flip | None, Flip | None]] = {}
        self._trees: dict[tuple[str, bytes], Rules] = {}

    def own_claims(self, request: Request) -> list[Claim]:
        """What the built-in writer says. None of them, for a question that the record cannot answer."""
        question, expert = request.question, request.audience == "expert"
        session = self._explainer.session
        if request.mode not in (ZERO_SHOT, "few-shot", ANSWER):
            session.card.check_trading(f"The {request.mode} mode")
        if request.mode == ANSWER:
            return self._answer(request)
        claims = self._decision(question, request.audience)
        if request.mode == HINDSIGHT:
            if not 0 < request.horizon < len(session.dates) - question.day:
                raise GlassdeskError("What followed this day is not known yet. Step past it first.")
            return [claims[0], *context.outcome(session, question, request.horizon, expert)]
        extra = self._extra(request, "history" if request.mode.endswith("historical") else request.mode)
        # A novice's note keeps to the main reason, to leave room for what the mode adds.
        return [claim for claim in claims if claim.required or claim.kind == "proposal" or expert or not extra] + extra

    def brief(self, request: Request) -> Brief:
        """For a model, which may also draw on the market regime, the surrogate tree and the reward driver."""
        session, question, expert = self._explainer.session, request.question, request.audience == "expert"
        claims, card = self.own_claims(request), session.card
        if request.mode == ANSWER:
            claims = [replace(claim, required=False) for claim in claims or self._decision(question, request.audience)]
        if request.mode not in (HINDSIGHT, ANSWER) and not card.goal:
            claims += context.market(session, question.day, expert) + self._rule(question, expert)
            claims += [] if expert else context.reward(self._explainer.facts(question))
        names = [card.label(agent.name) for agent in card.agents]
        about = next((name for name in names if claims[0].sentence.startswith(f"{name} ")), card.label(question.agent))
        return Brief(claims, about, names, card.tickers)

    def _decision(self, question: Question, audience: str) -> list[Claim]:
        return claims_for(self._explainer.facts(nearest_question(self._explainer.session, question)), audience)

    def _extra(self, request: Request, kind: str) -> list[Claim]:
        session, question, expert = self._explainer.session, request.question, request.audience == "expert"
        if session.card.goal:
            return []
        if kind == "history":
            return context.history(session, question, expert)
        if kind == "counterfactual":
            return claims_of(kind, self._flips(question, expert), required=True)
        if kind != "comparison":
            return []
        others = (replace(question, agent=card.name) for card in session.card.agents if card.name != question.agent)
        peers = [context.peer(self._explainer.facts(nearest_question(session, other)), expert) for other in others]
        return peers or claims_of(kind, ["This session has no other agent to compare with."], required=True)

    def _answer(self, request: Request) -> list[Claim]:
        if len(request.asked) > LONGEST_QUESTION:
            raise GlassdeskError(f"A question has up to {LONGEST_QUESTION} characters.")
        card, asked = self._explainer.session.card, request.asked
        tickers = list(mentioned(asked, card.tickers))[:MOST_NAMED]
        agents = list(mentioned(asked, [card.label(agent.name) for agent in card.agents]))
        topics = [kind for kind, pattern in _TOPICS.items() if re.search(pattern, asked, re.IGNORECASE)]
        names_another = re.search(r"\w.*\b(?!RSI|MACD|CCI|DX)[A-Z]\w+", asked) and not (tickers or agents)
        if re.search(_BEYOND_THE_RECORD, asked, re.IGNORECASE) or names_another or not (tickers or topics):
            return []
        if agents and card.label(request.question.agent) not in agents:
            request = replace(request, question=replace(request.question, agent=card.agent(agents[0]).name))
        request = replace(request, question=replace(request.question, ticker=[*tickers, request.question.ticker][0]))
        claims = self._decision(request.question, request.audience)
        claims += context.holdings(self._explainer.session, request.question, tickers, "cash" in asked.lower())
        for ticker in tickers[1:]:  # Their kinds are set apart, so that no reason can be given to the wrong ticker.
            more = self._decision(replace(request.question, ticker=ticker), request.audience)
            own = (claim for claim in more if claim.kind == "proposal" or (claim.feature and claim.required))
            claims += [replace(c, kind=c.kind + ticker, explains=tuple(e + ticker for e in c.explains)) for c in own]
        if "trust" in topics and request.audience != "expert":
            claims += [claim for claim in self._decision(request.question, "expert") if claim.kind == "trust"]
        return claims + [claim for topic in topics for claim in self._extra(request, topic)]

    def _flips(self, question: Question, expert: bool) -> list[str]:
        from glassdesk.explain.what_if import WhatIf

        session, ticker = self._explainer.session, question.ticker
        if question not in self._flipped:
            runs = WhatIf(self._explainer.agent(question.agent), session, question.day)
            self._flipped[question] = (
                runs.recorded,
                runs.flip_preference(ticker),
                runs.flip_side(ticker) if ticker else None,
            )
        label, (recorded, preference, side) = session.card.label(question.agent), self._flipped[question]
        sentences = [what_if.preference_flip(label, recorded, preference, expert)]
        if ticker:
            sentences.append(what_if.side_flip(label, recorded, side, ticker, session.column(ticker), expert))
        return sentences

    def _rule(self, question: Question, expert: bool) -> list[Claim]:
        from glassdesk.explain.attribution import Scene
        from glassdesk.explain.audit import surrogates

        scene = Scene.of(self._explainer.agent(question.agent), self._explainer.session, question.day)
        if not question.ticker or not scene.has_say(question.ticker):
            return []
        today, key = surrogates.Cases.by_ticker(scene.agent, scene.today), (question.agent, scene.layout)
        if key not in self._trees:
            self._trees[key] = surrogates.fit_rules(surrogates.training_cases(scene), today)
        features = dict(zip(today.names, today.features[0, scene.tickers.index(question.ticker)].tolist(), strict=True))
        return context.rule(self._trees[key], self._trees[key].leaf(features), question.ticker, expert)
