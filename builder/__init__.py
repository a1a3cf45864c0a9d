"""Raw text in, clean corpus out: recipes, sources, the six stages and the pipeline that runs them."""
