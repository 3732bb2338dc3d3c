"""What this feature gives the core."""

from app.web.feature import Feature

FEATURE = Feature(routes={})
