"""How people confirm a result, in English and Chinese."""

import re

from wengu.core.patterns import Pattern
from wengu.learning.explaining import describes_a_step
from wengu.learning.phrases import adds_to, advises, criticises, folded, rejects, reshapes, states_a_way
from wengu.memory.gate.patterns import any_of

_GOOD = (
    r"correct(?:ly)?|right|perfect(?:ly)?|exactly|precisely|great|excellent|good|nice(?:ly)?|awesome",
    r"brilliant|lovely|wonderful|fantastic|super|superb|splendid|marvell?ous|beautiful(?:ly)?|amazing",
    r"terrific|ideal|neat|sweet|cool|ace|grand|smashing|cracking|magic|fab|fabulous|gorgeous|bingo|bravo",
    r"lgtm|approved|sorted|spot[ -]on|(?:bang|dead) on|well done|much better|nailed it|you(?:'ve)? got it",
    r"(?:that'?s|that is|this is) (?:it|better|more like it|the (?:one|way|ticket|format|figure|number))",
    r"there (?:we|you) go|there it is|now we're talking|just (?:so|the (?:job|thing))|love (?:it|that)",
    r"(?:that|it|this) (?:work(?:s|ed)|matche[sd]|tallies|adds up|checks out|did it|does (?:it|the \w+))",
    r"works|(?:that|it|this)(?:'ll| will) (?:do|work)|what i (?:wanted|meant|needed|want|need|was after|had)",
    r"how (?:i|we) (?:like|want|do|keep) (?:it|them)|ship it|a (?:star|lifesaver)|[👍👌✅🎉💯🙌]|\+1",
    r"对[了的啦喽咯头呀嘛]|对上了|正确|没错|完美|不错|漂亮|靠谱|厉害|给力|到位|满意|搞定|齐活|妥[了啦妥]的?",
    r"(?:很|真|太|挺|非常|特别)[好棒赞]|[棒赞]|好极了|好多了|[做干写]得好|可以|[行成好][了啦]|没问题|没毛病",
    r"就是?[这那](?:样|么|个|种)|正是|是我想?要的|一点不差|分毫不差|一模一样|合适|正好",
    r"roger(?: that)?|符合(?:要求|规[矩定范])|合格|达标|准确|无误",
)
_ASSENT = r"yes+|yep|yeah|yup|aye|indeed|对|是的"
_THANKS = (
    r"thanks?|thank you|thx|ty|ta|cheers|appreciated?|ok|okay|alright|fine|done|🙏",
    r"谢谢你?|谢[了啦]|多谢|感谢|辛苦你?|好[的嘞滴]?|行|成|嗯|收到",
)
_PADDING = (
    r"a lot|so much|very|much|now|that'?s|it'?s|that|this|it|is|was|one|looks?|all|the|answer|result|number",
    r"job|work|absolutely|totally|just|time|finally|and|how|like|stuff|mate|oh|ah+|aw+|wow|yay|phew|ha",
    r"please|remember|for next time|to me|you're|[\d,.]+",
    r"记住|做法|方法|[这那](?:次|回|样|个|下)?|现在|结果|答案|完全|非常|终于|[就才是算了的啦啊呀哈嘛哦哎诶]",
)
_PUNCTUATION = r"[^\w?？]"


def _only(*words: str) -> Pattern:
    return Pattern(rf"(?:(?:{'|'.join(words)})(?![a-z'])|{_PUNCTUATION})++")


_ONLY_KIND_WORDS = _only(*_GOOD, _ASSENT, *_THANKS, *_PADDING)
_HAS_GOOD = Pattern(rf"(?<![a-z])(?:{'|'.join(_GOOD)})(?![a-z])")
_HAS_ASSENT = Pattern(rf"(?<![a-z])(?:{_ASSENT})(?![a-z])")
_HAS_THANKS = Pattern(rf"(?<![a-z])(?:{'|'.join(_THANKS)})(?![a-z])")
_CLAUSE_END = Pattern(r"[,.!;:](?!\d)|[，。！；：～~\n—]| - |(?<=[^ -~]) ")
_ROUNDABOUT_PRAISE = any_of(
    r"\b(?:no need to|don't|wouldn't|won't|nothing to) (?:change|complain)(?: anything| a thing| it)?",
    r"\bhappy with (?:it|that)|\blooks like ours|\bwe're done(?: here)?",
    r"\bwhat (?:\w+ ){1,2}(?:needs?|wants?|expects?)(?=[.!,]|$)",
    r"[跟和与][^，。不]{1,8}(?:一样|一致|对得上)|省得[^，。]*|别忘了(?=\W*$)|[放算写]对(?:地方)?了",
    r"\bnot bad\b|\bno (?:complaints|notes|changes(?: needed)?)\b|\bcouldn't be better\b|不用再?改了?",
)
_FROM_NOW_ON = any_of(
    r"^(?:we |always |just |please |keep )*(?:do(?:ing)?|keep|use) (?:it|them|that|this|the same)"
    r"(?: exactly| just)?(?: like (?:that|this)| th(?:at|is) way)?"
    r"(?: from (?:now|here) on| (?:every|each|next) time| in (?:the )?future| going forward)?$",
    r"^(?:以后|今后|下次|往后|每次)?(?:[都就也还要]+是?[按照]?|[按照])着?这(?:样|么|个|种)"
    r"(?:格式|规矩|方法)?\w{0,3}$",
)
_ORDER = (
    r"^(?:(?:now|and|then|just|please|so) )*(?:add|put|make|change|use|save|move|copy|rename|remove|drop|sort"
    r"|write|do|try|give|show|tell|send|run|round|keep|leave|take|what|how|delete|list|read|remember)\b"
)
_ASKS_FOR_MORE = any_of(
    r"[?？\"“`/\d]|\w\.[a-z]",
    r"\b(?:but|however|though|except|only|almost|nearly|closer?|apart|still|yet|start|so far|if|not)\b",
    r"\b(?:should|must|(?<!i )needs?|ha(?:s|ve) to|missing|also|too (?!\W*$))\b",
    r"\b(?:can you|could you|i want|i'd like|let's|next)\b",
    _ORDER,
    r"^(?:now|then) (?!i\b|we\b|it\b|that\b|you)|n't\b(?! have)",
    r"但|不过|可是|只是|^就是(?!这|那|我|要这)|差|[不别没](?![错问毛])",
    r"[再还请吗呢把改加]|帮我|然后|另外|应该|[要得](?!的)\w",
)
_COMMENT = any_of(
    r"^(?:(?:now |(?:ha)+ |ye[sp] )*that'?s?|(?:sounds|looks|reads)|it(?! goes| gets)|this|just"
    r"|exactly|same|much|you|now (?:i|we|it))\b",
    r"^(?:th[eo]se|they)(?:'re| are| look)\b",
    r"^(?:i|we)(?:'ll| can)\b|^\w+ing\b|\bwill\b|^(?:以后|今后|下次|就|是?这|我[这就照去先]|省|要的)",
)
_STATES_A_RULE = any_of(r"\b(?:is|are|go|goes|gets?|comes?|costs?|counts?|we)\b|[是放在用按算每]")
_RESERVATION = any_of(r"\b(?:but|however|though|except|only)\b|但|不过|可是|只是")
_WARMTH = Pattern(
    rf"(?<![a-z])(?:{'|'.join(each for each in (*_GOOD, _THANKS[0]) if each)}|y+e+s+|yep|yeah|yup|aye|bless"
    r"|obliged|legend|genius|champion|hero|star|top|tidy|solid|noted|love|happy|pleased|glad|better|gold|boom"
    r"|hooray|yay|woo+\w*|voil[aà]|tick|matches|agrees|properly|beaut\w*|gotcha"
    r"|(?:sounds|looks) like (?:me|us|ours|mine)|reads well"
    r"|there (?:we|you) are"
    r"|(?:that|this)(?:'s| is) (?:the|how|what|my|our|me|us|him|her))(?![a-z])"
    r"|^[这那就下回次才很真挺全都算嗯哈哎]{0,4}[对好棒赞妥牛准稳]|谢|[要使晓]得|得[嘞了劲]"
    r"|^[中行成嗯]|收到|辛苦|有劳|齐了|清爽|舒服|省[心事]|巴适|[欧哦]了|明白了"
    r"|[😀-😏🙂🥳🤩❤♥✔✨🔥👏💪]"
)
_HOLDS_BACK = any_of(
    r"[?？\"“`/]|\w\.[a-z]|n't\b(?! have)|\b(?:not|no|nope|never|wrong|hm+|ugh|um+|er+|wait|maybe|guess)\b",
    r"\b(?:but|however|though|except|only|almost|nearly|closer?|apart|still|yet|start|so far|if|too \w+)\b",
    r"\b(?:should|must|needs? (?:to|an?|the)|ha(?:s|ve) to|missing|also|instead|again|can you|could you"
    r"|i want|i'd like|let's|next(?! time))\b",
    r"但|不过|可是|只是|^就是(?!这|那|我|要这)|差",
    r"[不别](?![错愧])|没(?![错问毛])|错(?<![不没]错)|好像|对[齐应比照]",
    r"[再请吗呢把改加]|还(?![这按照是行])|帮我|然后|另外|应该|最好|[要得](?![的得嘞了劲好很])\w",
)
_WITHHOLDS = any_of(
    r"\b(?:whatever|anyway|for (?:nothing|trying)|forget it|never ?mind|give up|myself|oh well|nice try)\b",
    r"^\W*(?:yeah,? right|great, just great|cool story)\W*$|\bgood (?:morning|afternoon|evening|grief)\b",
    r"^\W*(?:good ?night|ok(?:ay)?\W+bye)\W*$|\b(?:let me|i'll|i will) (?:check|look|see|verify)\b",
    r"(?:^|[，, 那])算了(?!\w)|好吧|自己来|[先再]看看|随便",
)
_MAY_AMEND = any_of(
    _RESERVATION.pattern,
    r"[?？\"“`/\d]|\w\.[a-z]|n't\b",
    r"\b(?:not|no|almost|nearly|still|yet|if|too|missing|instead|now \w+ (?:it|the))\b",
    r"\b(?:can you|could you|i want|i'd like|let's|so far|start|apart)\b",
    r"[不别没](?![错问毛])|[差再请吗呢把改]|帮我|然后|另外|最好|^就是(?!这|那|我|要这)|^[还也]?[要得]",
)
_JUDGES = any_of(
    r"^(?:and )?(?:that|this|those|these)(?:'s| is| are| was)? (?:exactly |just )?"
    r"(?:the|how|what|where|my|our)\b",
    r"\b(?:right|correct(?:ly)?|proper(?:ly)?|perfect(?:ly)?|exactly)$|^(?:这[就才]?|就|正)是|这[样么个种]|[对好]了?$",
)
_MAX_CHARACTERS = 160


def is_praise(message: str, *, answers_question: bool, was_taught: bool = False) -> bool:
    """Whether the message confirms a result, and at most comments on it.

    Thanks alone is only politeness, except for work that has just followed the user's own explanation.
    """
    others = _beside_praise(message, answers_question=answers_question, was_taught=was_taught)
    if others is not None and all(map(_COMMENT.search, others)):
        return True
    chat = _beside_warmth(message) if was_taught and not answers_question else None
    return chat is not None and all(
        _COMMENT.search(each) or len(each.split()) == each.isascii() for each in chat
    )


def _plainly(message: str) -> str:
    return _ROUNDABOUT_PRAISE.sub("good", folded(message)).replace("没错", "正确")


def _clauses(text: str) -> list[str]:
    return [_FROM_NOW_ON.sub("good", each.strip()) for each in _CLAUSE_END.split(text) if each.strip()]


def _beside_warmth(message: str) -> list[str] | None:
    """After a lesson, one warm clause will do. None if there is none, or anything is asked or held back."""
    text = _plainly(message)
    text = re.sub(r"\bbut (?=ye[sp]|that's|right|correct)|[，,]?不过(?=是?对)", "", text)
    clauses = _clauses(text)
    if _is_no_verdict(text):
        return None
    if any(_HOLDS_BACK.search(each) or gives_an_order(each) for each in clauses):
        return None
    chat = [each for each in clauses if not _ONLY_KIND_WORDS.fullmatch(each)]
    if re.search(r"\d", "".join(chat)):
        return None
    warm = [each for each in clauses if _is_warm(each)]
    others = [each for each in chat if each not in warm]
    is_amended = any(map(describes_a_step, chat)) or any(map(_amends, others))
    return others if warm and not is_amended else None


def _is_no_verdict(text: str) -> bool:
    """Too long, a complaint, or a courtesy from someone who gives up or has yet to look."""
    return len(text) > _MAX_CHARACTERS or rejects(text) or criticises(text) or bool(_WITHHOLDS.search(text))


def _amends(clause: str) -> bool:
    is_rule = _STATES_A_RULE.search(clause) and not _COMMENT.search(clause)
    return bool(is_rule) or states_a_way(clause) or reshapes(clause)


def _is_warm(clause: str) -> bool:
    """Not a request with a kind word in it, such as "book a good table"."""
    if _ONLY_KIND_WORDS.fullmatch(clause):
        return bool(_WARMTH.search(clause) or _HAS_THANKS.search(clause) or _HAS_ASSENT.search(clause))
    if not (found := _WARMTH.search(clause)):
        return False
    is_plain = len(clause.split()) <= 3 if clause.isascii() else found.start() <= 2 and len(clause) <= 8
    return is_plain or bool(_COMMENT.search(clause))


def opening_praise(message: str, *, was_taught: bool = False) -> str | None:
    """The words that confirm the result, if the message says more but takes nothing back."""
    if was_taught and (_beside_warmth(message) is not None or _opens_with_approval(message)):
        return message
    first, *rest = (part.strip() for part in re.split(r"(?<=[.!。！])", message, maxsplit=1))
    if any(map(_qualifies, rest)) or _WITHHOLDS.search(folded(message)):
        return None
    is_kind = _beside_praise(first, answers_question=True, was_taught=was_taught and not any(rest))
    return None if is_kind is None else first


def lets_it_stand(message: str) -> bool:
    """A few words that ask for nothing. They confirm a result that the user has dictated to the letter."""
    text = folded(message)
    is_short = len(text.split()) <= 5 if text.isascii() else len(text) <= 10
    is_amended = describes_a_step(text) or _amends(text) or adds_to(text) or gives_an_order(text)
    return is_short and not (
        _is_no_verdict(text) or _HOLDS_BACK.search(text) or is_amended or re.search(r"\d", text)
    )


def _opens_with_approval(message: str) -> bool:
    """A plain verdict, and then anything that holds nothing back and gives nothing to act on."""
    text = _plainly(message)
    clauses = _clauses(text)
    if not clauses or _is_no_verdict(text) or not _ONLY_KIND_WORDS.fullmatch(clauses[0]):
        return False
    rest = [each for each in clauses[1:] if not _ONLY_KIND_WORDS.fullmatch(each)]
    is_amended = any(
        _MAY_AMEND.search(each) or gives_an_order(each) or reshapes(each) or adds_to(each) for each in rest
    ) or any((describes_a_step(each) or _amends(each)) and not _JUDGES.search(each) for each in rest)
    return bool(_HAS_GOOD.search(clauses[0]) or _HAS_ASSENT.search(clauses[0])) and not is_amended


def gives_an_order(sentence: str) -> bool:
    return bool(
        re.search(rf"{_ORDER}|^(?:also|can you|could you)\b|^(?:帮我|请|另外|顺便)", folded(sentence))
    )


def _asks_for_more(clause: str) -> bool:
    is_rule = _STATES_A_RULE.search(clause) and not _COMMENT.search(clause)
    return bool(is_rule or _ASKS_FOR_MORE.search(clause))


def _qualifies(text: str) -> bool:
    if _FROM_NOW_ON.fullmatch(folded(text).rstrip(".!。！")):
        return False
    amends = not text.endswith(("?", "？")) and (states_a_way(text) or adds_to(text) or reshapes(text))
    return amends or rejects(text) or advises(text) or bool(_RESERVATION.search(text))


def _beside_praise(message: str, *, answers_question: bool, was_taught: bool) -> list[str] | None:
    """The clauses that say something else. None if there is no praise, or if they ask for anything."""
    text = _plainly(message)
    if _is_no_verdict(text):
        return None
    clauses = _clauses(text)
    kind = [clause for clause in clauses if _ONLY_KIND_WORDS.fullmatch(clause)]
    others = [clause for clause in clauses if clause not in kind]
    if any(map(_asks_for_more, others)):
        return None
    said = " ".join(kind + [clause for clause in others if _COMMENT.search(clause)])
    assents = _HAS_ASSENT.search(" ".join(kind)) and not answers_question
    is_content = was_taught and (_HAS_THANKS.search(" ".join(kind)) or _HAS_ASSENT.search(" ".join(kind)))
    return others if _HAS_GOOD.search(said) or assents or is_content else None
