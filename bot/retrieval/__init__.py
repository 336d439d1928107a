"""From a query to the passages that its readers may see, best first."""
