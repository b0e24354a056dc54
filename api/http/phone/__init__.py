"""The second port, on which a phone films the table. Browsers give a page the camera only over HTTPS."""
