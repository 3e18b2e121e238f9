"""A lesson on paper. Menus and flags need only these, and `making` loads Qt and all the figures."""

HANDOUT_FORMATS = {".html": "Web page", ".pdf": "PDF document"}
BANK_SUFFIX = ".xml"
MAX_VARIANTS = 999
KEY = "key.csv"
