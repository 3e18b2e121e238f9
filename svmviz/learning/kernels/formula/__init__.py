"""A kernel that the user types. Its text is read as arithmetic into a tree, and all else is made from the tree."""
