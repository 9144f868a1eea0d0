"""The public calls. They are trusted to hand the kernel what the reader wrote."""
