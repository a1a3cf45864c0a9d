"""The six stages. Each looks at a corpus and gives a `Verdict`; the pipeline keeps the books."""
