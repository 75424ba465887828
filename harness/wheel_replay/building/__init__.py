"""`build`: a release, an sdist or a project folder, as piwheels would build it."""
