"""What other programs' files mean to the d100 rules."""
