"""Train, save and count with the corpus's tokenizer."""
