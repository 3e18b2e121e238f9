"""Related problems, such as pairs of classes and folds, solved together as the rows of one array.

They share one K, and each call to numpy serves them all."""
