from datetime import date

from agent.cases import hosted, planning, triage
from agent.hosted import client
from approvals.cases.advice import Brief, Paper, Plan, Reading
from approvals.cases.models import Case


class Adviser:
    """Asks the hosted model when one is named. Whenever it has no usable answer, the built-in rules stand."""

    def triage(self, case: Case, papers: list[Paper], patients: list[str], today: date) -> Reading:
        by_rules = triage.read(papers, patients, today, case.family.zone)
        return (client.is_available(case.family) and hosted.triage(case, papers, today, by_rules)) or by_rules

    def plan(self, brief: Brief) -> Plan:
        if client.is_available(brief.case.family) and (steps := hosted.plan(brief)):
            return Plan(hosted.BY, steps)
        return planning.plan(brief)
