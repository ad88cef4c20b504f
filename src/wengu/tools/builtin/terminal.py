from wengu.core.tool import Tool
from wengu.tools.function import tool
from wengu.tools.kit import Kit


def make(kit: Kit) -> list[Tool]:
    @tool(effect="execute", confined=True, core=True)
    async def terminal(
        command: str, timeout: float | None = None, background: bool = False, network: bool = False
    ) -> str:
        """Run a shell command in the working directory.

        Args:
            timeout: Seconds.
            background: For servers and long jobs.
        """
        from wengu.tools.shell import Script

        launch = kit.shell.start if background else kit.shell.run
        return await launch(Script.shell(command, network=network), timeout)

    return [terminal]
