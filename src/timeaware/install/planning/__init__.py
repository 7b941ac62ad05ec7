"""Works out the changes that would meet a request. It reads files and writes none."""
