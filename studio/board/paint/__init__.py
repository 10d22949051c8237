"""What goes on each face: pictures, decoys, confetti and ground."""
