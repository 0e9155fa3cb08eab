int place_of(int column) { return column + 32; }
