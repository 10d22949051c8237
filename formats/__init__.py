"""What hub and unit agree on: messages, the pack and the settings file. Imports none of the rest."""
