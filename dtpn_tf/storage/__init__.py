"""Files: safe writes, versioned manifests and the cache."""
