"""Opening, importing, saving and recovering, as the window does them."""
