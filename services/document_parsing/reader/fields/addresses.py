"""What e-mail and web addresses look like."""

import re

EMAIL = re.compile(r"(?<![\w.+-])\w[\w.+'-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,5}[^\W\d_]{2,24}")
LINK = re.compile(
    r"(?<![\w@./-])(?:(?:https?://|www\.)[^\s<>|,;()\[\]]+"
    r"|(?:[a-z0-9-]{2,63}\.){1,3}(?:com|org|net|io|dev|me|co|ai|app|de|fr|es|uk|eu)(?![\w@]|\.\w)(?:/[^\s<>|,;()\[\]]*)?)"
)
