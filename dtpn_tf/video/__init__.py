"""From a video file to resized frames at chosen times."""
