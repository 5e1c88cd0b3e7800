"""The phrases that a model may put between claims. None of them asserts anything but a relation that is checked.

A list of allowed words would not do: harmless words can spell "the facts show the other thing".
"""

import re

JOIN, CAUSE, EFFECT, CONTRAST, LIKENESS = "join", "cause", "effect", "contrast", "likeness"

_THIS = "(?:this|that|it|these|all this|all that)"
_FRAME = "(?:note|notice|observe|remember|recall|consider|(?:keep|bear) in mind|mention|point out|add)"
_PHRASES = {
    JOIN: (
        "and|but|yet|while|whilst|though|although|even though|plus|also|too|as well|here|now|today|that|then",
        "however|still|nevertheless|nonetheless|meanwhile|meantime|separately|elsewhere|finally|lastly|last|next",
        "additionally|moreover|further|furthermore|besides|overall|altogether|together|briefly|indeed|anyway",
        "specifically|concretely|notably|namely|incidentally|practically|broadly|simply|essentially|basically",
        "even so|all the same|at the same time|(?:that|this) (?:being )?said|having said that|all in all|so far",
        "what(?:'s| is) more|more (?:broadly|specifically|precisely|generally)|in (?:all|turn|the end|the meantime)",
        "in (?:short|brief|sum|summary|essence|fact|practice|detail|particular|addition|general|closing|comparison)",
        "in (?:the background|the picture|(?:this|that) case|other words|(?:plain|simple|practical) (?:terms|words))",
        "by (?:comparison|the way)|for (?:context|background|reference|completeness|comparison|the record|its part)",
        "as (?:context|background|a reminder|an aside|a (?:side |final |further )?note|(?:it|things) stands?)",
        "on (?:a (?:side|final|separate|related) note|(?:the )?one (?:hand|side)|the record|the whole)",
        f"(?:alongside|beyond|besides|on top of|along with|aside from|apart from|in addition to|with) {_THIS}",
        f"(?:to )?put (?:{_THIS} )?(?:simply|plainly|briefly|in(?:to)? context)|(?:simply|plainly) put",
        "(?:to|let's) (?:start|begin|finish|close|recap|summari[sz]e|compare|be clear)(?: with)?",
        "(?:to|let's) (?:sum|wrap) (?:it |things )?up|first|then again|before going further|by way of background",
        "as a (?:check|caution|word of caution)|(?:one|a|the) caveat is that|with the caveat that",
        f"when (?:reading|weighing) {_THIS}",
        "in (?:hindsight|retrospect|that mix)|against (?:this|that) background|as for today",
        "(?:looking|stepping|zooming) (?:back|out|in|further|elsewhere|closer|at it another way)",
        "taking (?:a (?:broader|wider|closer) (?:view|look)|a step back)|taken together|moving on|going further",
        f"(?:just |please |do )?{_FRAME}(?: (?:also|too|though|however|as well))? that",
        f"it (?:also )?(?:helps|is (?:useful|helpful|important)) to {_FRAME} that",
        "it(?:'s| is) (?:also )?worth (?:noting|mentioning|adding|(?:keeping|bearing) in mind)(?: too)? that",
        "(?:one|another) (?:more |other |further )?(?:thing|point|detail|note)"
        f"(?: (?:to {_FRAME}|worth noting))?(?: is that)?",
        "here(?:'s| is| are) (?:the|a) (?:decision|picture|story|situation|summary|recap|details?|facts|call)",
        "the (?:record|facts|figures|details) (?:also )?shows? that|the (?:picture|story|situation|fact) is that",
        "(?:for|as for|on|in|about|regarding|turning to|moving to|looking at|in terms of) the "
        "(?:record|details?|figures|facts|background|context|rest|specifics|(?:broader|wider|overall) picture)",
    ),
    CAUSE: (
        "because|since|as|given(?: that)?|(?:reflecting|due to|owing to)(?: the fact)? that|seeing that",
        f"(?:{_THIS}|which)(?: in turn)?(?:'s| is| are)(?: in turn)? because|here(?:'s| is) why",
        f"(?:{_THIS}|which) (?:reflects|follows from|comes from)(?: the fact)? that",
        "(?:the|one|a|another|a further|its) reason(?:s|ing)?(?: (?:for (?:this|that)|here|why))?(?: is| are| being)?",
        "behind (?:this|that|(?:the|that) (?:plan|target))",
        "(?:as for|on|turning to|looking at) (?:the reasons?|why)",
    ),
    EFFECT: (
        "so|therefore|thus|hence|consequently|accordingly|as a (?:result|consequence)|because of (?:this|that)",
        f"(?:{_THIS}|which)(?:'s| is| are| explains?) why|(?:{_THIS}|which) means|meaning|the result is",
        "for (?:this|that|these|those) reasons?",
    ),
    CONTRAST: (
        "whereas|conversely|(?:by|in) contrast|against (?:this|that)",
        "(?:on|turning to) the other(?: hand| side)?",
    ),
    LIKENESS: ("likewise|similarly|equally|along the same lines",),
}
_TOPICS = {
    "decision": "(?:decision|call|choice|action)",
    "proposal": "(?:plan|mix|proposal|weights?|weighting|allocation|position(?:ing)?|holdings?|target|stock)",
    "driver": "(?:inputs?|factors?|drivers?|signals?|attributions?|what drives (?:this|it|the plan))",
    "trust": "(?:explanation(?:'s)? ?)?(?:trust(?: figures)?|trustworthiness|reliability|fidelity|faithfulness|bars"
    "|confidence|robustness|masking|caveats?|limitations?|explanation)",
    "orders": "(?:orders?|execution|trad(?:es?|ing))",
    "reward": "(?:rewards?(?: driver)?|(?:past )?results|performance|returns?|payoff)",
    "market": "(?:market(?: regime| conditions| context| backdrop)?|backdrop)",
    "rule": "(?:(?:rough |surrogate )?(?:rules?|tree)|surrogate)",
    "history": "(?:days before|(?:earlier|preceding|previous|prior|recent|past) "
    "(?:days|weeks|period|behaviou?r|activity)|history|past|track record|run up|lead up"
    "|recent (?:record|past|history))",
    "counterfactual": "(?:what ifs?|counterfactuals?|alternatives?|sensitivity|what (?:would|could|might) "
    "(?:have changed|change|have flipped|flip) (?:it|this|that|things|the decision|the call))",
    "comparison": "(?:(?:other )?agents|other agent|others|peers|comparison)",
    "outcome": "(?:outcome|what followed|what happened next)",
}
"""A phrase that announces one of these must be followed by a claim of that kind."""
COVERS: dict[str, str | tuple[str, ...]] = {
    "decision": ("decision", "verdict"),
    "proposal": ("proposal", "holding", "driver"),
    "trust": ("trust", "caveat"),
    "orders": ("orders", "shortfall"),
    "reward": ("reward", "history", "outcome"),
    "history": ("history", "reward"),
}
"""Where a subject takes in other kinds too."""
_ANNOUNCING = (
    "(?:as (?:for|to|regards)|on|for|in|at|over|across|about|regarding|concerning"
    "|(?:turning|moving|coming)(?: on| now)? to"
    "|looking (?:back )?(?:at|over)|(?:starting|beginning) with|in terms of|when it comes to|with (?:regard|respect) to"
    "|among|set against|compared (?:with|to)|when (?:reading|weighing))"
)
_ALSO = {
    "decision": "the (?:decision|call)(?: today)? is that",
    "history": "before (?:that|this|today)|over time|previously|earlier|historically|recently|lately",
}

PHRASES = {meaning: re.compile("|".join(group)) for meaning, group in _PHRASES.items()}
PHRASES |= {
    kind: re.compile(
        f"{_ANNOUNCING} (?:the |its |today's )?(?:wider |broader |overall )?{topic}(?: side| level| front| itself)?"
        f"|{_ALSO.get(kind, '(?!)')}"
    )
    for kind, topic in _TOPICS.items()
}
NAMING = re.compile(rf"\b(?i:{_ANNOUNCING}) (?:Stock|Agent) [A-Z]+\b(?: itself| specifically)?,? ?")
OWNER = re.compile(r"\bAgent [A-Z]+'s")
CLOSING = re.compile(r"[\s,]*(?:too|as well|however|though)?[\s.]*")
"""All that may follow a sentence's last claim."""

FORBIDDEN = {
    "a number": r"\d|[%$€£]|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|twice|half|double\w*|dozen|hundred"
    r"|thousand|million|percent\w*|points?|basis)\b(?<!point)",
    "a prediction": r"\b(?:will|won't|going to|expect\w*|likely|unlikely|forecast\w*|predict\w*|soon|tomorrow|future"
    r"|ahead|outlook|probabl\w+|set to|bound|poised|about to|may|might|could|would)\b|'ll\b",
    "advice": r"\b(?:should|ought|must|recommend\w*|advi[sc]\w+|suggest\w*|wise|opportunit\w+|you (?:can|have|take|"
    r"follow|keep|add|go|make|put|move)|worth (?:a|the|it|adding|taking|following|keeping))\b",
    "a negation": r"\b(?:not|no|never|none|nor|neither|without|hardly|barely|false|untrue|wrong|fail\w*|den\w+|doubt\w*"
    r"|unless|except|instead|rather|contrary|opposite)\b|n't\b",
    "a direction": r"\b(?:up|down|high\w*|low\w*|more|less|ris\w+|rose|fall\w*|fell|increas\w+|decreas\w+|above|below"
    r"|positive\w*|negative\w*|strong\w*|weak\w*|boost\w*|rais\w+|cut\w*|push\w*|pull\w*|gain\w*|los\w+)\b",
    "a rank": r"\b(?:main\w*|most\w*|least|first|second\w*|third|biggest|largest|smallest|leading|primar\w+|chief\w*"
    r"|key|major|minor|only|sole\w*|dominan\w+|top|above all)\b",
    "an action": r"\b(?:buy\w*|bought|sell\w*|sold|hold\w*|held|switch\w*|stay\w*|trad(?:e|es|ed|ing)|order\w*"
    r"|rebalanc\w+|exit\w*)\b",
    "a market regime": r"\b(?:bull\w*|bear\w*|sideways|rall\w+|crash\w*|market\w*|regime\w*)\b",
    "a feature": r"\b(?:rsi|macd|cci|dx|bollinger|band\w*|volatil\w+|turbulen\w+|momentum|trend\w*|volume|earnings"
    r"|news|sentiment|pric\w+|average\w*|indicator\w*)\b",
    "a ticker": r"\b(?:stock|agent) [a-z]{1,2}\b|\b(?:stocks?|shares?|compan\w+|tickers?)\b",
}
"""These only name the reason that some words are no linking phrase."""
FORBIDDEN_PATTERNS = {kind: re.compile(pattern) for kind, pattern in FORBIDDEN.items()}
