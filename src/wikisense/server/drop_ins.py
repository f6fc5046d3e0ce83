"""The routes that stand in for other services."""

from wikisense.server import nif, spotlight, tagme

DROP_INS = (*spotlight.ROUTES, *tagme.ROUTES, *nif.ROUTES)
