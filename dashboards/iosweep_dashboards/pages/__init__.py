"""One module for each page, whose `page` is a function of the address and the store alone."""
