"""Log diff, wheel diff, hash recovery and the verdict. Pure: no network, no subprocess."""
