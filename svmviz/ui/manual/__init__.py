"""The pages of docs/, read in a window of the app."""
