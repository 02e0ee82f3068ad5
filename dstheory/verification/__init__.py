"""Checking claimed results, the laws of rules, and other people's code."""
