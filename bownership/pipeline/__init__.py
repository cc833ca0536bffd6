"""The public verbs, each for one image or many. They join files to models."""
