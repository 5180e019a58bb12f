"""The challenges that come with Carry Lab. A new file here is a new challenge."""
