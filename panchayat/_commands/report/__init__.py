"""`panchayat report`: run files as one page, or as JSON or Markdown."""
