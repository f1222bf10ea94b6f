# In loading order: people first, since every other section names them.
from families.file.sections import people, schedule, health  # noqa: F401, I001
