"""The edit that cuts furniture. Each kind has a quick sieve, so that most pages meet no slow pattern."""

import numpy as np

from ..cleaning.edit import Edit, Edited
from ..kernels.patterns import matching, union
from ..kernels.signs import Signs
from ..kernels.texts import Texts, rewrite
from ..recipe import Normalize
from . import endings, markers, stamps
from .phrases import MAY_HOLD_DATE, any_of

MARKERS = Signs(markers.SPELLINGS)
PROMPTS, MAY_CLOSE = any_of("prompts"), rf"{any_of('closings')}|[.\n] ?(?:Daawo|Dh[ae]g)"
SIGNATURE_BYTES = 150


def cut_furniture(texts: Texts, _: Normalize) -> Edited:
    prompted = matching(texts, PROMPTS)
    closed = matching(texts, MAY_CLOSE, part=slice(-endings.TAIL, None))
    signed = matching(texts, *endings.MAY_END_IN_FURNITURE, part=slice(-SIGNATURE_BYTES, None))
    stamped = union(
        matching(texts, stamps.MAY_HOLD_STAMP, MAY_HOLD_DATE, part=slice(stamps.HEAD)),
        matching(texts, stamps.MAY_HOLD_STAMP, part=slice(-stamps.TAIL, None)),
    )
    changed = np.zeros(len(texts), bool)
    for suspects, change in (
        (union(prompted, closed, signed), endings.without_ending),  # first, as a button may open its closing block
        (stamped, stamps.without_stamps),
        (MARKERS.rows_in(texts), markers.without_markers),
        (prompted, endings.without_prompts),
    ):
        if len(suspects):
            texts, now = rewrite(texts, suspects, change)
            changed |= now
    texts = rewrite(texts, changed.nonzero()[0], endings.without_ending)[0]  # what those cuts laid bare
    return Edited(texts, {"furniture_cut": changed})


FURNITURE = Edit(
    cut_furniture,
    {"furniture_cut": "bylines, dates, counters, signatures, prompts and links cut"},
    setting="cut_furniture",
    cuts=True,
)
