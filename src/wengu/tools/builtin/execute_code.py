import sys

from wengu.core.tool import Tool
from wengu.tools.function import tool
from wengu.tools.kit import Kit

_KEYWORDS = (
    "python script program snippet compute simulate analyze analyse statistics parse convert "
    "代码 脚本 程序 分析 模拟 转换"
)


def make(kit: Kit) -> list[Tool]:
    @tool(effect="execute", confined=True, keywords=_KEYWORDS)
    async def execute_code(code: str, timeout: float | None = None, network: bool = False) -> str:
        """Run Python code in the working directory and return what it prints.

        Args:
            timeout: Seconds.
        """
        from wengu.tools.shell import Script

        return await kit.shell.run(Script([sys.executable, "-X", "utf8", "-c"], code, network), timeout)

    return [execute_code]
