"""A lesson on paper: fresh points, what may be shown, the sheet and the key. `ui.handouts` draws the pictures."""

HANDOUT_FORMATS = {".html": "Web page", ".pdf": "PDF document"}
