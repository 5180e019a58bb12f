"""Data in, a figure out. Nothing here knows about Streamlit."""
