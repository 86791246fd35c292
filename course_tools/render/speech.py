"""Say a formula in words, as one might dictate it, for a screen reader."""

import unicodedata
import xml.etree.ElementTree as ET

_ACCENTS = {"^": "hat", "ˆ": "hat", "\u0302": "hat", "\u0304": "bar", "―": "bar"}
_ACCENTS |= {"~": "tilde", "\u0303": "tilde", "\u0307": "dot", "→": "vector"}
_POWERS = {"2": "squared", "⊤": "transpose", "′": "prime", "*": "star", "∗": "star"}


def speak(mathml: ET.Element) -> str:
    return " ".join(_speak(mathml).split())


def _speak(node: ET.Element) -> str:
    parts = [speak(child) for child in node]
    grouped = [f"({part})" if " " in part else part for part in parts]
    big = bool(parts) and parts[0] in ("∑", "∏", "∫")
    match node.tag:
        case "mfrac" if node.get("linethickness") == "0":
            return f"{grouped[0]} choose {grouped[1]}"
        case "mfrac":
            return f"{grouped[0]} over {grouped[1]}"
        case "msqrt":
            return f"square root of ({' '.join(parts)})"
        case "mroot":
            return f"root {grouped[1]} of {grouped[0]}"
        case "mover":
            return f"{grouped[0]} {_ACCENTS.get(parts[1], parts[1])}"
        case "msub" | "munder":
            return f"{parts[0]} {'over' if big else 'sub'} {grouped[1]}"
        case "msup":
            return f"{parts[0]} {_power(grouped[1])}"
        case "msubsup" | "munderover" if big:
            return f"{parts[0]} from {parts[1]} to {parts[2]} of"
        case "msubsup" | "munderover":
            return f"{parts[0]} sub {grouped[1]} {_power(grouped[2])}"
        case "mtable":
            return "; ".join(parts)
        case "mlabeledtr":
            return " ".join([*parts[1:], "labelled", parts[0]])
        case "mphantom":
            return ""
    text = unicodedata.normalize("NFKC", node.text or "")
    return " ".join(["".join(filter(str.isprintable, text)), *parts])


def _power(exponent: str) -> str:
    return _POWERS.get(exponent, f"to the power {exponent}")
