from environment.worlds.advisor.tasks import RULES

BOOK = RULES.book
