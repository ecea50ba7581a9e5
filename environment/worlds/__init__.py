"""The worlds that come with the package. Each holds only today's behaviour."""
