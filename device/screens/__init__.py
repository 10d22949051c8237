"""What a unit shows: `model` is each screen as data, and `lcd` draws it for the panel."""
