"""Yes and no, as people say them."""

import re

from maxd.sdk import plain_words

YES = (
    r"yes|yeah|yep|yup|sure|ok|okay|all right|alright|of course|certainly|go ahead|do it|please do|i agree|i do"
    r"|(?:that's |that is )?fine|you may"
)
NO = r"no|nope|nah|never|no way|not now|not yet|(?:i )?(?:don't|do not)(?: (?:do|share) (?:it|that)| agree)?"
COURTESY = r"\b(?:please(?! do)|thanks|thank you|oh|um|uh|well)\b"


def yes_or_no(reply: str) -> bool | None:
    """None unless the whole of `reply` is one or the other: "yes, but not that" and "okay?" are neither."""
    words = " ".join(re.sub(COURTESY, "", plain_words(reply)).split()) + " "
    if re.fullmatch(f"(?:(?:{YES}) ){{1,4}}", words) and "?" not in reply:
        return True
    return False if re.fullmatch(f"(?:(?:{NO}) ){{1,4}}", words) else None
