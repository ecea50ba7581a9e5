"""The musters world: a social audit of an employment scheme, from its registers."""
