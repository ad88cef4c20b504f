"""The words that say what to do with a number. They match a clause's shape, where # stands for it."""

ADD = (
    r"\b(?:add(?:s|ed|ing)?|plus|on top|extra|increased?|another|tack|mark(?:ed|s)?(?: \w+){0,2} up|bump|pad"
    r"|more(?! than)|raise|additional|allow|forg[eo]t|includ(?:e|ing)|missed|left out)\b|\+"
    r"|(?<![参附])加(?![班急])|另[收算付计]|上浮|多[备算收留订买加]|预留|涨|漏|忘"
)
SUBTRACT = (
    r"\b(?:subtract\w*|minus|less(?! than)|deduct\w*|(?<!one-)off|take away|discount\w*|reduc\w+|rebate"
    r"|coupon"
    r"|voucher|withh[oe]ld\w*|knock|remove|los(?:e|es|ing)|dock(?:ed)?|take out|penalty)\b"
    r"|\b(?:takes|keeps?|take a) (?:a )?#(?! of|.*\b(?:spare|extra)\b)"
    r"|减|扣|优惠|去掉|便宜|下浮|抵|刨|除去|少[收算]|抽"
)
MULTIPLY = r"\b(?:multipl\w+|times|factor|x(?= ?#))\b|# ?x\b|[*×]|乘(?![客车])|# ?倍|系数"
DIVIDE = (
    r"\b(?:divid\w+|split|shared? (?:\w+ )?(?:between|among))\b|÷|除以|(?<![扣去免])除 ?#|[平均]分|[分平均]摊"
)
SHARE = (
    r"# of\b|的 ?#|\b(?:commission|royalt\w+|deposit|share|cut|bonus|interest)\b|提成|佣金|[定订押奖]金"
    r"|利息|按"
)
MARKUP = (
    r"\b(?:tax|vat|gst|tip|gratuity|service|surcharge|mark-?up|margin|buffer|contingency|wast\w+|overheads?"
    r"|spare|fee|uplift|with)\b|税|费|损耗|余量|利润|备用"
)
FEE = (
    r"\b(?:flat|fixed|fee|surcharge|shipping|delivery|postage|call-?out|set-?up|base|handling|standing|booking)\b"
    r"|(?<![日时月电水免消])费(?!率)|固定|底薪|基础|起步|月租|押金"
)
LEAST = (
    r"\b(?:minimum|min(?=\.? ?(?:#|charge|is|of))|at least|floor|smallest)\b"
    r"|(?:\bn(?:o|ot|ever)|n't)\b.{0,24}(?:(?:less|fewer|lower) than|below|under)"
    r"|最[低少]|至少|保底|起[收送订算]|不[能得]?[低少]于|不[足满到] ?#[^#]{0,5}按"
)
MOST = (
    r"\b(?:maximum|max(?:es)?|at most|cap|caps|capped|ceiling|limit(?:ed)?|tops|up to|stops at)\b"
    r"|(?:\bn(?:o|ot|ever)|n't)\b.{0,24}(?:(?:more|higher) than|above|over|exceed|beyond|past)"
    r"|最[高多]|至多|(?<!不)封顶|上限|[^补]到 ?#.?为止"
    r"|不[能得]?(?:超过|高于)"
)
FREE = (
    r"\b(?:free|included|exempt|grace|unpaid|deductible|nothing"
    r"|(?:not?|never|\w+n't) (?:be )?(?:count|charge|pay|paid|bill|reimburse)\w*)\b"
    r"|免|不[收算计要报扣罚]|起征|包含"
)
WAIVED = r"\b(?:free|waived?|nothing)\b|包邮|免"
BEYOND = (
    r"\b(?:after that|beyond|the rest|remaining|thereafter|additional|extra|further|above that|then)\b|续"
    r"|超[出过]|之后|以后|其余|剩"
)
THE_REST = r"\b(?:the rest|remain\w+|(?:above|over|after|beyond) that)\b|剩|其余"
FOR_THE_WHOLE = r"\b(?:if|when|whole|all|entire|orders?|drops?)\b|如果|的话|全部|整单|都按"
HOLDS = (
    r"\b(?:holds?|seats?|sits?|covers?|fits?|takes?|serves?|feeds?|does|carr(?:y|ies)|contains?)\b|[装坐放容]"
)
ANOTHER = r"\b(?:another|further)\b|#.*\bfor (?!it\b|that\b)|另"
SHORTFALL = (
    r"\b(?:top|fill|bring|build|stock|restock|reorder|order|back)\w*(?: \w+){0,3} (?:up|back) to #"
    r"|\b(?:restock|refill|replenish)\w*(?: \w+){0,2} to #|\b(?:subtract\w*|take|deduct)\b[^#]* from #"
    r"|\b(?:par|target)(?: level| stock)? (?:is|of) #|[补凑](?:货|[^#]?[到至足齐满够]) ?#"
)
AS_A_PERCENTAGE = r"\b(?:as an?|in|into|to an?) (?:per ?cent(?:age)?\b|%)|[成用按要]百分[数比]"
A_SHARE = r"(?<![\d ]) ?%|percentage|(?<!\d )\bper ?cent|\bshare\b|百分[数比]|占比|[^汇税利费]率"
REGARDLESS = r"\b(?:whatever|regardless|no matter|however many|irrespective)\b.*|(?:不管|不论|无论).*"
DIFFERENCE = r"\bdifference\b|差[值额]|之差|相减"
OTHERWISE = r"\b(?:otherwise|else|others?)\b|否则|其[他它]|不然"

ROUNDING = (
    (
        "ceil",
        r"\bround\w*(?: \w+){0,4}? up|\b(?:started|part(?:ial)?|or part)\b.*\b(?:counts?|full|whole)\b"
        r"|\bstarted\b"
        r"|\b(?:part|partial|partly|half)\b.*\b(?:counts? as|still)\b|不[足满够][^按算]{0,5}[也都还]"
        r"|(?:\bn(?:o|ot)|n't)\b.*\b(?:half|part of|fractions? of)\b(?! price| off)|\bwhole \w+ only\b"
        r"|\bnext (?:whole|full)|(?:向|往)上取|进一|进位|(?:多出来?|[剩余]下)的[也都还]"
        r"|不[足满到够] ?[#每一]?(?![^#]{0,5}按 ?#[^#]*最)[^#]{1,5}[按算]",
    ),
    (
        "floor",
        r"\bround\w*(?: \w+){0,4}? down|\b(?:drop|ignore) the (?:cents|pence|dec|fraction|remainder)"
        r"|(?:向|往)下取|抹[零掉去]|舍[去掉]|去尾|零头|不[足满] ?#[^#]{0,3}不[计算积]",
    ),
    (
        "round",
        r"\bround(?![ -]trip)|\bnearest\b|\bdecimals?\b(?! hours)|\bwhole numbers?\b|四舍五入"
        r"|保留.{0,4}(?:小数|整数|位)|取整|精确到",
    ),
)
STEPS = (
    (r"\bhundred\b|整百|百位", "100"),
    (r"\bthousand\b|整千|千位", "1000"),
    (r"整十|十位", "10"),
    (r"\bhalf\b|半", "0.5"),
    (r"\bquarter\b", "0.25"),
)
THRESHOLDS = (
    ("first", r"(?<!after the )(?<!beyond the )\bfirst #|(?:前|首重?|头|包?含) ?#"),
    ("next", r"\bnext #"),
    (
        ">=",
        r"#[^#]{0,14}?(?:or (?:more|over|above)|and (?:up|over|above)|及?以上)|(?<![不每])(?:满|达到) ?#"
        r"|\bfrom #(?: \w+)? (?:up(?:wards?)?(?! to)|on(?:wards?)?)\b"
        r"|\b(?:reach(?:es)?|hits?) #|#\+(?= [a-z])"
        r"|(?:(?<=if )|(?<=when ))[a-z' ]*at least #|#[^#元块]{1,2}起(?=[^#步]*#)",
    ),
    (
        ">",
        r"\b(?:over|above|beyond|(?:more|longer|heavier|bigger|larger|greater|higher|older) than"
        r"|exceeds?|exceeding|after|past)(?: the)?(?: first)? #"
        r"|(?<!不)(?:超过|超出|大于|高于) ?#",
    ),
    ("<=", r"\b(?:up to|within) #|#[^#]{0,8}?(?:or (?:less|fewer|under)|(?<![市室境国省校])内|以下)"),
    (
        "<",
        r"\b(?:under|below|(?:less|fewer|shorter|lighter|smaller|younger) than) #"
        r"|(?:不[满足到]|低于|少于) ?#",
    ),
)
ANSWER = (
    r"(?:should(?: have|'ve)? (?:be(?:en)?|get|got|come (?:out )?(?:to|at|as))"
    r"|(?:answer|result|total|figure)(?: here)?(?: is| was|:)"
    r"|comes? (?:out )?(?:to|at)|works out (?:to|at|as)|\bi (?:get|got|make it|expected)"
    r"|\b(?:which|that) (?:is|makes|gives)"
    r"|\b(?:it|that)(?:'s| is)|^so\b[^#]*|\bgiv(?:es|ing)|\bmaking|=|应该?[是为得有]|应[该收付]"
    r"|答案[是为:]?|结果[是为:]?|正确的?[是为]|一?共是?|总[共计价]是?"
    r"|合计|等于|得[到出]|^所以[^#]*|就是|^(?:这[回次趟单])?是) ?#[^#]{0,16}$"
)
THAT_IS = r"^(?:(?:that|it)'s|(?:which|that|it) is|那?是) ?#"
DENIED = r"(?:\bnot|n't|instead of|rather than|而?不是|不按|而非) ?(?:be |by |at )?#"
UNCHANGED = r"\b(?:still|stays?|remains?|unchanged|as before)\b|还是|不变|照旧|仍"
TEXT_SIZE = (
    r"# ?(?:sentences?|bullets?|bullet points?|paragraphs?|characters?|lines?)\b"
    r"|(?:under|within|max|most|than) # words|# ?(?:句|段|个要点|个?字以?内)"
)
LOOKS_BACK = r"(?:\b(?:from|was|used to be|not|instead of|rather than)|从|由|原来是?|以前是?|不再?是)"
CHANGE = (
    r"\ba new (?:\w+ ){0,2}(?:rate|price|fee|charge|minimum|cap)\b|(?<!\ba )\bnew\b"  # not "a new customer"
    r"|\b(?:now|chang\w+|updat\w+|from (?:today|next|this)|going forward|these days|starting|as of"
    r"|effective"
    r"|(?:up|down|rose|risen|rais\w+|fell|fallen|dropp\w+|cut|lower\w+|\w+creas\w+|reduc\w+|mov\w+|switch\w+|bump\w+)\b.{0,40}\bto)\b"
    r"|\bfrom \W?[\d.]+%? to \W?\d|\b(?:went|gone|going|goes) (?:up|down)\b|[调涨降]价|[改变]了"
    r"|现在|以后|今后|往后|[改换变调涨降升提][成为到至了整]|改按|[上下]调|新的?|起[,，按]|开始"
)
