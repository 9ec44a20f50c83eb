"""Playing jobs in parts, on threads or a cluster, and keeping the parts in run folders."""
