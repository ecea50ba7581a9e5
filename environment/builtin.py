"""The worlds that come with the package. The first is the default."""

from environment.advisor.tasks import ADVISOR
from environment.grants.tasks import GRANTS
from environment.permits.tasks import PERMITS
from environment.village.tasks import VILLAGE

WORLDS = (VILLAGE, ADVISOR, PERMITS, GRANTS)
