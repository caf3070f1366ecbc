"""Inference and training kernels that the stages share. Knows nothing of citations."""
