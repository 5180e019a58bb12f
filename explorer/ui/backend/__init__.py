"""Jobs, their worker, caches and stored runs. No Streamlit."""
