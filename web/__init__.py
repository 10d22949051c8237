"""What every page of Gaze shares: the server, typed JSON, and in `static` the styles and DOM helpers."""
