"""Petit Computer's files: SD-card files, packaged programs, listings and QR codes."""
