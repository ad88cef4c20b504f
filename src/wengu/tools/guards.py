"""What the gate consults about a call. A turn that calls no tool never loads them."""

from wengu.core.tool import ToolContext
from wengu.tools.kit import Kit
from wengu.tools.permissions.approvals import Approvals
from wengu.tools.permissions.denials import Denials
from wengu.tools.permissions.grants import Grants
from wengu.tools.permissions.policy import Policy
from wengu.tools.safeguard import Safeguard


class Guards:
    def __init__(self, kit: Kit, context: ToolContext, *, auto_approve: bool) -> None:
        grants = Grants(kit.home.database, kit.workspace)
        self.safeguard = Safeguard(kit, context)
        self.policy = Policy(kit, context, self.safeguard, grants)
        self.approvals = Approvals(context, grants, auto_approve=auto_approve)
        self.denials = Denials(kit.workspace)
