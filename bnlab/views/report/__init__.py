"""The HTML report: a study's notebooks, run and shown without their code."""
