"""Sums of money, in words."""


def spoken_money(cents: int) -> str:
    parts = zip(divmod(cents, 100), ("dollar", "cent"), strict=True)
    return " and ".join(f"{count} {unit}{'s' * (count > 1)}" for count, unit in parts if count) or "nothing"
