// command: optimize
// function: f
// OpenMP computes the number of iterations in the index's type.
/* Dims the rows of a bounding box. An empty box is top = INT_MAX, bottom = INT_MIN. */
void f(int top, int bottom, float (*restrict a)[512]) {
  for (int y = top; y <= bottom; y++)
    for (int x = 0; x < 512; x++)
      a[y][x] = a[y][x] * 0.5f + 1;
}
// file: main.c
#include <limits.h>
#include <stdio.h>
void f(int,int,float(*)[512]); float a[8][512];
int main(void){ f(INT_MAX, INT_MIN, a); printf("untouched"); }
