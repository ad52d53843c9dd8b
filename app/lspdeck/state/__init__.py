"""What lspdeck keeps on disk for its user: failures, transcripts, artifacts and where they lie."""
