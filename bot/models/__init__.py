"""The embedder, the reranker, the entailment model and the chat model."""
