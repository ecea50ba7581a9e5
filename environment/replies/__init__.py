"""From a model's text to an action, by the text's structure and never by its words."""
