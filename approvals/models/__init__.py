from approvals.models.effects import Effect
from approvals.models.gate import AppliedChange, Approval

__all__ = ["AppliedChange", "Approval", "Effect"]
