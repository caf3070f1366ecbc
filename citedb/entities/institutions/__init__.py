"""Institutions, funders and grants: which an affiliation or an acknowledgement names, and which names are one."""
