"""What every part may use: errors, the character set, and careful reading and writing."""
