"""One name for a language, whichever code set an identifier speaks."""

import langcodes
from langcodes.data_dicts import MACROLANGUAGES

UNDETERMINED = "und"
SOMALI = "so"


def canonical(label: str | None) -> str:
    """The BCP 47 code of the macrolanguage, without a script: `gaz_Latn`, `orm` and `om` are all `om`.

    An identifier is thus not marked down for being finer or coarser than the benchmark.
    """
    try:
        language = langcodes.Language.get((label or UNDETERMINED).removeprefix("__label__")).language
    except ValueError:
        return UNDETERMINED
    return UNDETERMINED if language in (None, "un", "zxx") else MACROLANGUAGES.get(language, language)
