"""From a name as someone types it to ranked pages."""
