from families.levels import Can
from tests.careportal.access.table import Row, holders

ROWS = [Row("import", holders(Can.SEE_HEALTH)), Row("import-add", holders(Can.SEE_HEALTH))]
