"""Manifests for the sites and working folders of earlier releases."""
