"""The lessons. A file here that defines `LESSON` joins the tour, and its name is its link."""
