"""Headings, which wrap round."""


def turn_deg(start_deg: float, end_deg: float) -> float:
    """The shorter turn from one heading to another, counter-clockwise positive."""
    return (end_deg - start_deg + 180) % 360 - 180
