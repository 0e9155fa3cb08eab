typedef struct {
  int columns, offset;
} Shape;
