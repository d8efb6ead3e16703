"""What is recorded about runs, and the folders that hold them."""
