"""Roughly where is everybody, and where are the hands?"""
