"""The graph and edge inspector: one front end for the notebook and for the report."""
