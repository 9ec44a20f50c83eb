"""Playing matches in parts, on threads or a cluster, and keeping the parts in run folders."""
