"""What the small NumPy networks share: layers, gradients and the optimiser."""
