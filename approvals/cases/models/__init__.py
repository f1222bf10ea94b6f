from approvals.cases.models.calls import Call, Step
from approvals.cases.models.cases import Case, Document, Fact
from approvals.cases.models.destinations import Destination

__all__ = ["Call", "Case", "Destination", "Document", "Fact", "Step"]
