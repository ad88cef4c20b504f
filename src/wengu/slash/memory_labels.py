"""The words around a memory, a skill or a change, in the user's language. JSON keeps the English names."""

from datetime import date, datetime
from typing import TYPE_CHECKING

from wengu.core.language import Language, Phrase
from wengu.slash.formats import local_time

if TYPE_CHECKING:
    from wengu.memory.entry import Entry

_SCOPE = Phrase("for {scope}", "用于{scope}")
_UNTIL = Phrase("until {day}", "到 {day} 为止")
_OPEN = Phrase("open: {item}", "未完成：{item}")
_LINE = Phrase("{name}:{value}", "{name}：{value}")
_NAMED_VALUES = ("kind", "origin", "status")
_CHINESE = {
    "id": "编号",
    "text": "内容",
    "kind": "类型",
    "importance": "重要度",
    "date": "日期",
    "origin": "来源",
    "evidence": "依据",
    "scope": "适用范围",
    "expires": "有效期至",
    "private": "私密",
    "open_items": "未完成事项",
    "session": "所在对话",
    "superseded": "已被取代",
    "superseded_by": "取代它的记忆",
    "by_hand": "手动编辑过",
    "uses": "使用次数",
    "last_used": "上次使用",
    "last_session": "上次使用的对话",
    "repeats": "重申次数",
    "last_repeated": "上次重申",
    "status": "状态",
    "strength": "强度",
    "history": "历史",
    "fact": "事实",
    "preference": "偏好",
    "episode": "经历",
    "current": "有效",
    "expired": "已过期",
    "user": "用户",
    "hand": "手写",
    "tool": "工具",
    "conversation": "对话",
    "implied": "推断",
    "review": "复盘",
    "reflection": "反思",
    "promoted": "长期保留",
    "summary": "摘要",
    "choice": "选择",
    "yes": "是",
    "proposed": "待确认",
    "probation": "试用中",
    "proven": "已验证",
    "active": "使用中",
    "suspended": "已暂停",
    "deprecated": "已停用",
    "archived": "已归档",
    "memory": "记忆",
    "skill": "技能",
    "undo": "撤销",
    "edit": "手动修改",
    "import": "导入",
    "purged": "已清除",
}


def label(name: str, language: Language) -> str:
    """A name that has no translation, such as an origin that a program gave, stays as it is."""
    return _CHINESE.get(name, name) if language == "zh" else name.replace("_", " ")


def annotated(entry: "Entry", today: date, language: Language) -> str:
    status = entry.status(today)
    notes = [
        label(status, language) if status != "current" else "",
        _SCOPE.say(language, scope=entry.scope) if entry.scope else "",
        _UNTIL.say(language, day=entry.expires) if entry.expires else "",
        label("private", language) if entry.private else "",
        *(_OPEN.say(language, item=item) for item in entry.open_items),
    ]
    return " ".join([entry.text, *(f"[{note}]" for note in notes if note)])


def detail_line(name: str, value: object, language: Language) -> str:
    shown = label(str(value), language) if name in _NAMED_VALUES else value
    return _LINE.say(language, name=label(name, language), value=_spelled(shown, language))


def _spelled(value: object, language: Language) -> str:
    if isinstance(value, tuple):
        return "".join(f"\n  - {item}" for item in value)
    if isinstance(value, datetime):
        value = f"{local_time(value)} {value.astimezone():%Z}"
    gap = " " if language == "en" else ""
    return f"{gap}{label('yes', language) if value is True else value}"
