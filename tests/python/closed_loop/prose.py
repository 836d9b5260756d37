"""Generated text and tools. The same seed gives the same words."""

from functools import cache
from random import Random

# Every sentence holds this word, so that a search for it finds any text that leaked.
CANARY = "Zorvath"

_WHO = (
    "customer|courier|auditor|supplier|account manager|warehouse lead|billing clerk|engineer|reseller|"
    "night shift|legal adviser|buyer|inspector|branch office|help desk|insurer"
)
_DOES = (
    "review|approve|cancel|return|escalate|confirm|archive|replace|inspect|sign|dispute|renew|forward|"
    "reconcile|translate|withdraw|schedule|summarise"
)
_SORT = "late|damaged|signed|open|annual|duplicate|urgent|foreign|unpaid|original|revised|partial|sealed|new"
_WHAT = (
    "invoice|shipment|contract|refund|warranty|order|ticket|receipt|pallet|quotation|subscription|claim|"
    "delivery note|licence|statement|sample|permit|booking|voucher|manifest"
)
_WHEN = (
    "before the month closes|unless the contract says otherwise|as soon as stock allows|in writing|"
    "after a second check|when the address has changed|if nobody objects|at no extra charge|"
    "once payment has cleared|only with a manager's consent|during office hours|without delay"
)
_SENTENCES = (
    "The {who} at {name} must {does} each {sort} {what} {when}.",
    "If a {what} is {sort}, ask {name}'s {who} to {does} it {when}.",
    "Never {does} a {sort} {what} for the {who} of {name}, except {when}.",
    "Under section {number}, {name} lets the {who} {does} any {sort} {what} {when}.",
    "Can the {who} {does} our {sort} {what} from {name} {when}?",
    "{name} keeps a {sort} {what} for {number} days, so the {who} should {does} it {when}.",
)


def _sentence(random):
    choices = {"who": _WHO, "does": _DOES, "sort": _SORT, "what": _WHAT, "when": _WHEN}
    words = {slot: random.choice(options.split("|")) for slot, options in choices.items()}
    return random.choice(_SENTENCES).format(name=CANARY, number=random.randint(2, 90), **words)


@cache
def prose(seed, words):
    """About this many words, in lines of one to five sentences."""
    random, lines = Random(seed), []
    while words > 0:
        count = min(random.randint(1, 5), words // 15 + 1)
        lines.append(" ".join(_sentence(random) for _ in range(count)))
        words -= len(lines[-1].split())
    return "\n".join(lines)


def tools(seed, count):
    random = Random(seed)
    nouns = _WHAT.replace(" ", "_").split("|")
    return [
        {
            "name": f"{verb}_{noun}",
            "description": prose(f"{seed} {verb}", 45),
            "schema": {
                "type": "object",
                "properties": {
                    field: {"type": "string", "description": prose(f"{seed} {verb} {field}", 8)}
                    for field in ["query", "reason", "scope", *random.sample(nouns, 2)]
                },
                "required": ["query"],
            },
        }
        for verb, noun in zip(
            random.sample(_DOES.split("|"), count), random.sample(nouns, count), strict=True
        )
    ]
