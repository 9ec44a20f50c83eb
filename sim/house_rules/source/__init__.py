"""What is read from a rule's text without running it: its declaration, its slips, and the code to compile."""
