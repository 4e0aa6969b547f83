// command: optimize
// function: f
// expect: unchanged
// Each thread reads its own copy of the bound.
extern _Thread_local int rows;
void f(float (*restrict a)[512], const float (*restrict b)[512]) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < 512; j++)
      a[i][j] = 2 * b[i][j] + 1;
}
// file: main.c
#include <stdio.h>
_Thread_local int rows; void f(float(*)[512],const float(*)[512]); float a[1000][512],b[1000][512];
int main(void){ rows=1000; f(a,(const float(*)[512])b); long h=0; for(int i=0;i<1000;i++) h+=a[i][0]; printf("%ld rows", h); }
