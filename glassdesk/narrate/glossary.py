"""What the words on the desk mean."""

from glassdesk.narrate.vocabulary import GOAL_TERMS, TERMS, Term, term
from glassdesk.records.session import SessionCard

DESK_WORDS = {
    "Agent": "A program that learned to trade by trial and error on past prices. A2C, PPO, DDPG and TD3 are named "
    "after the ways they learned.",
    "REGIME, LAZY": "Agents that learned what to hold and when to act together. REGIME keeps its last mix while it "
    "stays, and LAZY goes back to one fixed mix, which is all that STATIC ever holds.",
    "Proposal": "The mix of holdings that an agent would choose today. It is traded only if the agent switches.",
    "Preference": "How much the agent would rather stay than switch: the fees, plus a penalty (η), less what it "
    "expects to gain. Below zero, it switches.",
    "bp": "A basis point: 0.01%, or 100 on an account of a million.",
    "OPEN, RESUME, RETRY": "Rules that take up the proposal: on the first day, after a stop, and after an order "
    "found no price.",
    "STOP": "A rule that sells everything on a day when the whole market is in shock.",
    "Equal weight": "The same amount of every ticker, bought once and held. An agent should beat this to be worth "
    "its fees.",
    "Typical day": "The average of some of the days that the agent learned from. The bars say why today differs.",
    "Shapley value": "An input's fair share of the result, averaged over the orders in which inputs could be added.",
    "In-sample": "A day that the agent learned from, so its results there prove nothing.",
    "Backtest": "A run over past days, with pretend money.",
    "Paper account": "Pretend money that goes on day by day, as new prices come in.",
    "Sharpe ratio": "Yearly return divided by how much it swings. Higher is better.",
    "Drawdown": "The largest fall from a peak.",
    "Turnover": "How much of the account is traded.",
}


def terms_in(card: SessionCard) -> list[Term]:
    """The usual inputs, and any others that this session's agents read."""
    own = [term(name) for agent in card.agents for name in (*agent.ticker_features, *agent.market_features)]
    return [entry for entry in dict.fromkeys([*(GOAL_TERMS if card.goal else TERMS).values(), *own]) if entry.meaning]
