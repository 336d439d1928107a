"""What people talk to: each handler parses, calls the engine and renders."""
