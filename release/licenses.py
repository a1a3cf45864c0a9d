"""The licence of a whole, from those of its parts."""

from collections.abc import Iterable

SHARE_ALIKE = {"cc-by-sa-3.0", "cc-by-sa-4.0"}
ATTRIBUTION = {"cc-by-3.0", "cc-by-4.0", "odc-by", "mit", "apache-2.0"}
PUBLIC_DOMAIN, CRAWL = "cc0-1.0", "common-crawl"


def combined_license(stated: Iterable[str | None]) -> str:
    """A Hub licence id. Unknown, non-commercial or unrankable terms give `other`, and the card lists each part's."""
    licenses = {"-".join((name or "unknown").lower().split()) for name in stated}
    conditions = licenses - {PUBLIC_DOMAIN, CRAWL}
    if not conditions:
        return "other" if CRAWL in licenses else PUBLIC_DOMAIN
    if not conditions <= SHARE_ALIKE | ATTRIBUTION:
        return "other"
    if conditions & SHARE_ALIKE:
        return "cc-by-sa-4.0"
    return conditions.pop() if len(conditions) == 1 else "other"
