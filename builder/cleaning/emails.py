"""E-mail addresses, spelled out or disguised."""

import re

MAY_HOLD_EMAIL = ("@", "%40", r"\[(?i:at)\]", r"\((?i:at)\)")
AT = f"(?:{'|'.join(MAY_HOLD_EMAIL)})"
DOT = r"(?:\.| ?[\[(](?i:dot)[\])] ?)"
LABEL = r"[\w-]{1,63}"
MAIL_HOST = "(?i:gmail|hotmail|yahoo|outlook|icloud|aol)"
COMMON_ENDING = r"(?i:com|net|org|so|co\.uk)"
DOMAINS = (
    rf"(?:{LABEL}\.){{1,8}}?(?:com|net|org)(?=\.?[A-Z][a-z]{{2}})",  # the next sentence is glued on
    rf"(?:{LABEL}{DOT}){{1,8}}[^\W\d_]{{2,24}}",
    rf" ?(?:{MAIL_HOST} ?[.,] ?|{LABEL}{DOT}){COMMON_ENDING}\b",
    rf"{MAIL_HOST}\b",
)
# Starts at the @, which `re` finds quickly; the mailbox before it is taken afterwards.
AT_AND_DOMAIN = re.compile(f"{AT}(?:{'|'.join(DOMAINS)})")
MAILBOX_REVERSED = re.compile(r" ?[\w.%+-]*\w")
HANDLE = re.compile(rf"@(?! |{MAIL_HOST} ?[.,] ?\w)")  # after a space, as in "raac @bbc.somali"


def mask_emails(text: str) -> str:
    pieces: list[str] = []
    done = 0
    for match in AT_AND_DOMAIN.finditer(text):
        mailbox = MAILBOX_REVERSED.match(text[done : match.start()][::-1])
        if mailbox and not (mailbox[0][0] == " " and HANDLE.match(match[0])):
            pieces += text[done : match.start() - mailbox.end()], "<EMAIL>"
        else:
            pieces.append(text[done : match.end()])
        done = match.end()
    return "".join([*pieces, text[done:]])
