"""What surrounds every page: the frame, the sidebar, the link and the visitor."""
