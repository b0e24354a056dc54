"""From a video to rulings, and the pictures, clips and sheets that show them."""
