"""Stock widgets, standard dialogs and menu commands, for every part of the window to use."""
