"""The large-margin family: other losses and regularisers, each a short reduction to the solver."""
