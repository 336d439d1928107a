"""The jobs that listeners accept. Each can be run again after a crash."""
