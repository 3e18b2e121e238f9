"""QPainter routines shared by the screen and by exported figures."""
