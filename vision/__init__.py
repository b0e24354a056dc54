"""From video to the pose of every base."""
