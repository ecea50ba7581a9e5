format: 1
based_on: hard
options: {families: 12}
success_threshold: 0.7
