"""Skills: Markdown files that guide the hosted model, each with a checklist that is the answer without one."""

from agent.skills.format import Skill
from agent.skills.library import always, matching, problems

__all__ = ["Skill", "always", "matching", "problems"]
