/* Sizes that a kernel reads through a pointer. */
#ifndef SHAPE_H
#define SHAPE_H
extern const struct shape { int rows, columns; } *shape;
#endif
