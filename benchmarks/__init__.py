"""Each figure is a ratio within one run. From the checkout: python -m benchmarks [NAME...]"""
