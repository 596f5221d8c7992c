"""What it takes to repeat a run: snapshots, the tape and scripted input."""
