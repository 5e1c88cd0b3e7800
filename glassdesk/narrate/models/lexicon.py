"""The words that a model may add to claims, and the kinds of word that it may not."""

import re

LINKING = """
    a about accordingly account accounts add added adding additionally all along alongside also altogether although an
    and another any anyway are around as aside at background be beyond both brief briefly broader but by call can
    case comes coming complete completeness concrete concretely consider considered context continuing decision detail
    details elsewhere else even essence fact factor factors facts figures finally focusing following follows for from
    further furthermore general getting gives go goes going hand has have here how however in include includes
    including indeed input inputs into is it it's its itself just keep language let's like look looking looks made
    make matter meanwhile mention mentioning mind moreover move moving much namely nevertheless next nonetheless
    note noted notes noting now of on one other overall overview part particular picture piece place plain plainly
    plus point practical practice put putting recap record reference regarding relevant rest said same see separately
    short show shows side simple simply situation so specific specifically stand stands start starting still story
    sum summary take taken taking term terms that that's the their then there there's these thing things think this
    those though time to today today's together too top turn turning view way we well what what's where whereas which
    while whilst with words work worth yet you
""".split()  # noqa: SIM905

# Each of these says that one claim is the cause of another, which the checker then looks up.
CAUSE_FOLLOWS = ("because", "since", "as", "given", "reason", "reasons", "reasoning", "reflects", "reflecting")
EFFECT_FOLLOWS = ("so", "therefore", "thus", "hence", "consequently", "accordingly", "why", "result", "means")

IDIOMS = {
    r"as (?:for|to|well(?: as)?|it stands|things stand|context|background|a reminder|an aside)": "",
    r"(?:even|all) (?:so|the same)|so far|on top of (?:that|this|it)|at the same time|on the other hand": "",
    r"(?:to|let's) (?:sum|wrap) (?:it |things )?up|(?:by|in) (?:contrast|comparison)|(?:to )?(?:start|begin) with": "",
    r"against (?:that|this)|what's more|more (?:broadly|specifically|precisely)|bear in mind": "",
    r"in the end|last(?:ly)?,": "",
    r"that (?:being )?said|having said that|all in all|looking back|for (?:its|their) part|to be (?:clear|fair)": "",
    r"(?:for|because of) (?:that|this)(?: reason)?(?=,)|for (?:that|this) reason|as a (?:result|consequence)": "so",
    r"(?:that|this|which)(?:'s| is| explains) why": "so",
    r"here(?:'s| is) why|due to the fact that|(?:that|this|which) (?:is )?(?:comes from|follows from)": "because",
}
"""Phrases that mean less, or other, than their words would alone, and what they come to."""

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
"""These only name the reason. What makes the check safe is that every word must also be a linking word."""

ALLOWED = frozenset({*LINKING, *CAUSE_FOLLOWS, *EFFECT_FOLLOWS})
FORBIDDEN_PATTERNS = {kind: re.compile(pattern) for kind, pattern in FORBIDDEN.items()}
IDIOM_PATTERNS = {re.compile(rf"\b(?:{pattern})(?!\w)"): meaning for pattern, meaning in IDIOMS.items()}
