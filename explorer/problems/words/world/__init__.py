"""Stories from a small world of owners, things and moments, each with many possible questions."""
