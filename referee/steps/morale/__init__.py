"""Leadership tests, and the flight that follows a failure."""
