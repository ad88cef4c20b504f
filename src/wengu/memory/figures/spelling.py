"""Amounts that people say in words, such as "two and a half" and 一毛五, respelled in digits."""

import re
from collections.abc import Callable
from decimal import Decimal

from wengu.core.numbers import NUMBER, plain_number

_DIGIT = "[1-9一二两三四五六七八九]"
_FRACTIONS = {"a half": "0.5", "a quarter": "0.25", "three quarters": "0.75"}
_BATCHES = {"dozen": 12, "hundred": 100, "thousand": 1000, "百": 100, "千": 1000, "万": 10000}
_COUNTED_FROM_THE_FIRST = "kilo|kg|pound|hour|day|night|week|month|mile|km|page|item|person|guest|one"


def _sum(number: str, more: str) -> Decimal:
    return Decimal(plain_number(number)) + Decimal(more)


_RESPELLINGS: dict[str, Callable[[re.Match[str]], str]] = {
    rf"({NUMBER}) and ({'|'.join(_FRACTIONS)})\b": lambda m: f"{_sum(m[1], _FRACTIONS[m[2].lower()])}",
    r"\ban? (hour|day) and a half\b": lambda m: f"1.5 {m[1]}s",
    r"\bhalf an? (hour|day|kilo|litre|liter|metre|meter|mile)\b": lambda m: f"0.5 {m[1]}s",
    rf"({NUMBER})(?:个半|(天|斤|米|年|小时)半)": lambda m: f"{_sum(m[1], '0.5')}{m[2] or '个'}",
    r"\b(add|allow|plus|want|need) an(?:other| extra)? (hour|day)\b": lambda m: f"{m[1]} 1 {m[2]}",
    r"\ba (fiver|tenner)\b": lambda m: "£5" if m[1].lower() == "fiver" else "£10",
    r"\b((?:every|each|per) [a-z]+) one\b": lambda m: m[1],
    r"\b(?:the )?(?:first|last|final)( and (?:the )?last)? (day|night|hour)s? (?:[a-z]+ ){1,3}half"
    r"(?: an? \2| rate| price)?": lambda m: f", minus {1 if m[1] else 0.5} {m[2]}s",
    r"(?:第一|最后一|返程那?|回程那?)天只?[算按]?(?:半天|一半|减半)算?": lambda _: ",减0.5天",
    r"\btime and a half\b": lambda _: "1.5 times",
    rf"千分之({NUMBER})": lambda m: f"{Decimal(plain_number(m[1])).scaleb(-1)}%",
    r"([$£€]?[\d.]+) or ([\d.]+%[^,.]*)(?=,? whichever)": lambda m: f"{m[2]} or {m[1]}",
    r",? or (?:a (?:flat )?)?([$£€]?\d[\d.]*(?: \w+)??),? (?:whichever(?: one)? is|if that(?:'s| is))"
    r" (?:the )?(?:(less|lower|smaller|cheaper|lesser)|more|higher|greater|larger|bigger)\b": (
        lambda m: f", at {'most' if m[2] else 'least'} {m[1]}"
    ),
    r"(首|头|第一个?)(小时|公里|公斤|天|晚|件|页)(?=[按收是]?\d|免)": lambda m: f"首1{m[2]}",
    r"(?<![^,。;: ])(?:[一-鿿]{2,3}、)+(?=[一-鿿]{2,7}\d)": lambda m: m[0].replace("、", "和"),
    r"翻一[倍番]": lambda _: "翻倍",
    rf"\b(for the first) (?!{NUMBER}|time\b)(?=[a-z]+\b)": lambda m: f"{m[1]} 1 ",
    r"半个?(小时|钟头)": lambda m: f"0.5{m[1]}",
    rf"(?<![块元\d])({_DIGIT})[毛角]({_DIGIT})分?(?![\d页张个件])": (
        lambda m: f"0.{plain_number(m[1])}{plain_number(m[2])}元"
    ),
    rf"({_DIGIT})成({_DIGIT})(?!\d)": lambda m: f"{plain_number(m[1])}{plain_number(m[2])}%",
    r"(?:(?<=\d )a|\bper|\bevery) (dozen|hundred|thousand)\b": lambda m: f"per {_BATCHES[m[1].lower()]}",
    r"(?<![每\d一二两三四五六七八九十足满按])千字": lambda _: "每1000字",
    r"(?<=[足满按])千字": lambda _: "1000字",
    r"每([百千万])(?![克米瓦])": lambda m: f"每{_BATCHES[m[1]]}",
    rf"\bfirst ({_COUNTED_FROM_THE_FIRST})\b": lambda m: f"first 1 {m[1]}",
    rf"首重(?= ?{NUMBER} ?(?:[元块,;。]|$))": lambda _: "首重1公斤",
}


def in_digits(text: str) -> str:
    for pattern, respelled in _RESPELLINGS.items():
        text = re.sub(pattern, respelled, text, flags=re.IGNORECASE | re.ASCII)
    return text
