"""What speaks for and against each candidate. The model takes these features by name.

To add one, put its array under a new name in a module's dict, and refit the model.
"""
