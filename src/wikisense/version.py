"""The release number. The build backend reads it from here."""

VERSION = "0.2.0"
