"""`gaze app`: one page that leads to the studio, the console and the virtual table, and hosts the phones."""
