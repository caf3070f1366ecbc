"""The store stage: the models' clusters get lasting ids, and with the decisions in force they become papers."""
