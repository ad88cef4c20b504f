"""A change's summary in the user's language. The journal keeps it in English, whoever reads it later."""

import re

from wengu.core.language import Language

_CHINESE = {
    "Remember: {}": "记住：{0}",
    "Forget: {}": "忘记：{0}",
    "Edit: {}": "修改：{0}",
    "Reweight: {}": "调整重要度：{0}",
    "Edit by hand: {}": "手动修改：{0}",
    "Note the conversation {}": "记下对话 {0}",
    "Remember more from the conversation {}": "从对话 {0} 中记住更多内容",
    "Learn the skill {}": "学会技能 {0}",
    "Revise the skill {}": "修订技能 {0}",
    "Add the skill {}": "添加技能 {0}",
    "Add {} skills": "添加 {0} 个技能",
    "Propose the skill {}": "提议技能 {0}",
    "Propose a change to the skill {}": "提议修改技能 {0}",
    "Accept the proposal for the skill {}": "接受对技能 {0} 的提议",
    "Reject the proposal for the skill {}": "拒绝对技能 {0} 的提议",
    "Restore the skill {}": "恢复技能 {0}",
    "Restore version {} of the skill {}": "恢复技能 {1} 的第 {0} 版",
    "Prove version {} of the skill {}": "验证通过技能 {1} 的第 {0} 版",
    "Roll back the skill {} to version {}": "把技能 {0} 回退到第 {1} 版",
    "Propose to roll back the skill {} to version {}": "提议把技能 {0} 回退到第 {1} 版",
    "Deprecate the skill {}": "停用技能 {0}",
    "Propose to deprecate the skill {}": "提议停用技能 {0}",
    "Pin the skill {}": "固定技能 {0}",
    "Unpin the skill {}": "取消固定技能 {0}",
    "Keep recent tasks of the skill {}": "保存技能 {0} 最近的任务",
    "Put away skills that are not in use": "归档不再使用的技能",
    "Add the case {}": "添加用例 {0}",
    "Import from {}": "从 {0} 导入",
    "Purged": "已清除",
}


def summary_in(summary: str, language: Language) -> str:
    """One of no known form, such as the subject of the user's own commit, stays as it is."""
    if language == "en":
        return summary
    if undo := re.fullmatch(r"((?:Undo: )+)(.+?)(?: \(and (\d+) more\))?", summary):
        along = f"（及另外 {undo[3]} 项）" if undo[3] else ""
        return "撤销：" * undo[1].count(":") + summary_in(undo[2], language) + along
    for english, chinese in _CHINESE.items():
        if found := re.fullmatch(english.replace("{}", "(.+?)"), summary):
            return chinese.format(*found.groups())
    return summary
