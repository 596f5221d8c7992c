"""What is seen and heard: the stock art, the picture and the sound."""
