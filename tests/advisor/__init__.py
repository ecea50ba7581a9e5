from environment.advisor.tasks import RULES

BOOK = RULES.book
