"""Gene networks: edge lists, STRING, BioGRID and SIF."""
